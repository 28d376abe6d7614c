#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace emberjet {

/// Closes a file descriptor on leaving scope.
class OpenFile {
public:
    /// `flags` are those of open(2). Like every call here, throws RunError with the file's name and the cause.
    OpenFile(std::filesystem::path path, int flags);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    int descriptor() const { return descriptor_; }
    void write(std::string_view bytes) const;
    /// Takes the disk space for a file of this size.
    void reserve(std::size_t bytes) const;
    /// Returns once all that was written to the file is on the disk.
    void sync() const;

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path path_;
    int descriptor_;
};

/// Where the next version of a file is written, until it is whole.
std::filesystem::path partial_path(const std::filesystem::path& path);

/// Renames partial_path(path) to `path`, so that even a power cut leaves the old version or the new one.
void commit_partial(const std::filesystem::path& path);

/// Writes a whole file in that way, by write(the partial path) or from text.
void replace_file_by(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);
void replace_file(const std::filesystem::path& path, std::string_view text);

}  // namespace emberjet
