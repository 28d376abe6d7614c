#include "io/text_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <string_view>

#include "core/error.hpp"

namespace emberjet {

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
    const auto refusal = [&](const std::string& cause) { return InputError(path.string() + ": " + cause); };
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw refusal("cannot read the file: " + error.message());
    if (size > max_bytes) throw refusal(fmt::format("the file has {} bytes; the limit is {}", size, max_bytes));

    std::string text(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
        throw refusal(fmt::format("cannot read the file: {}", std::strerror(errno)));
    }
    if (text.contains('\0')) throw refusal("this is not UTF-8 text; save it as plain text in UTF-8");
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    return text;
}

}  // namespace emberjet
