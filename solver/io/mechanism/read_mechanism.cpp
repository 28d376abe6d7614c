#include "io/mechanism/read_mechanism.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "io/mechanism/formats.hpp"
#include "io/text.hpp"

namespace emberjet {

Mechanism read_mechanism(const std::filesystem::path& file, const std::optional<std::filesystem::path>& thermo_file) {
    const std::string extension = upper_case(file.extension().string());
    if (extension == ".CTI" || extension == ".XML") {
        throw InputError(file.string() +
                         ": Cantera's old formats are not supported; convert with cti2yaml or ctml2yaml");
    }
    if (extension != ".YAML" && extension != ".YML") return mechanism_files::read_chemkin(file, thermo_file);
    if (thermo_file) {
        throw InputError(fmt::format("{}: a YAML mechanism has its own thermodynamic data; leave out {}", file.string(),
                                     thermo_file->string()));
    }
    return mechanism_files::read_cantera_yaml(file);
}

}  // namespace emberjet
