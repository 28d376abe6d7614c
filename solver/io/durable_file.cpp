#include "io/durable_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/error.hpp"

namespace emberjet {
namespace {

RunError write_error(const std::filesystem::path& path, int error) {
    return RunError(fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(error)));
}

}  // namespace

OpenFile::OpenFile(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail(errno);
}

OpenFile::~OpenFile() { close(descriptor_); }

void OpenFile::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail(errno);
        if (written > 0) bytes.remove_prefix(written);
    }
}

void OpenFile::reserve(std::size_t bytes) const {
    int error = EINTR;
    while (error == EINTR) error = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
    if (error != 0 && error != EOPNOTSUPP) fail(error);
}

void OpenFile::sync() const {
    if (fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);  // some file systems cannot sync a folder
}

void OpenFile::fail(int error) const { throw write_error(path_, error); }

std::filesystem::path partial_path(const std::filesystem::path& path) { return path.string() + ".partial"; }

void commit_partial(const std::filesystem::path& path) {
    OpenFile(partial_path(path), O_WRONLY).sync();
    if (std::rename(partial_path(path).c_str(), path.c_str()) != 0) throw write_error(path, errno);
    OpenFile(std::filesystem::absolute(path).parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

void replace_file_by(const std::filesystem::path& path,
                     const std::function<void(const std::filesystem::path&)>& write) {
    try {
        write(partial_path(path));
        commit_partial(path);
    } catch (...) {
        std::remove(partial_path(path).c_str());
        throw;
    }
}

void replace_file(const std::filesystem::path& path, std::string_view text) {
    replace_file_by(path, [&](const auto& partial) { OpenFile(partial, O_WRONLY | O_CREAT | O_TRUNC).write(text); });
}

}  // namespace emberjet
