#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace emberjet {

/// A file among the meshes and mechanisms that other people made and the project does not ship.
inline std::filesystem::path outside_data(const std::filesystem::path& relative) {
    const char* folder = std::getenv("EMBERJET_TEST_DATA");
    return std::filesystem::path(folder != nullptr ? folder : "") / relative;
}

}  // namespace emberjet

#define SKIP_WITHOUT_OUTSIDE_DATA() \
    if (std::getenv("EMBERJET_TEST_DATA") == nullptr) GTEST_SKIP() << "EMBERJET_TEST_DATA is not set"
