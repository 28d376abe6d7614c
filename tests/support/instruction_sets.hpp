#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace emberjet {

/// Calls check() with the vector kernels held to each instruction set that this processor has.
template <class Check>
void on_every_instruction_set(Check check) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace emberjet
