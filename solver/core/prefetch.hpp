#pragma once

namespace emberjet {

/// For a loop that walks through these arrays: starts to load what it will need a little later. A loop over a large
/// mesh follows more arrays than the processor can, and waits longest for memory when the neighbouring cores are busy
/// too.
template <class... Entries>
[[gnu::always_inline]] inline void prefetch_beyond(const Entries*... places) {
    constexpr int bytes_ahead = 1536;
    (__builtin_prefetch(reinterpret_cast<const char*>(places) + bytes_ahead), ...);
}

}  // namespace emberjet
