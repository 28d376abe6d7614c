#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace emberjet {

/// Something that the user gave is wrong (exit code 2). The message gives the cause and the remedy.
class InputError : public std::runtime_error {
public:
    /// Readers start the message with "file:line: ". Code that never sees a file gives the dotted case key at
    /// fault instead, such as "injector.0.position", and the command line turns that into a file and line.
    explicit InputError(const std::string& message, std::string key = {})
        : std::runtime_error(message), key_(std::move(key)) {}

    const std::string& key() const { return key_; }

private:
    std::string key_;
};

/// Runs `work`, and puts `place` in front of what it complains of.
template <class Work>
auto within(const std::string& place, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(place + ": " + error.what());
    }
}

/// The run cannot go on (exit code 1). Thrown on every rank at once, so the caller may still communicate.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The candidate with the least edit distance to a misspelt name, ignoring case; empty if there is no candidate.
std::string nearest_name(std::string_view misspelt, std::span<const std::string> candidates);
/// The end of a message on an unknown name: the nearest of a few choices, and all of them.
std::string offer_choices(std::string_view misspelt, std::span<const std::string> choices);

}  // namespace emberjet
