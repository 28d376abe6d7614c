#include "io/output/parcel_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <functional>
#include <string>

#include "io/durable_file.hpp"

namespace emberjet {

void write_parcel_file(const std::filesystem::path& file, std::span<const Parcel> parcels, double time) {
    static_assert(std::endian::native == std::endian::little);
    std::string appended;
    const auto append = [&](const auto& value) {
        appended.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    // Appends an array, which starts with its length in bytes, and returns the tag that points to it.
    const auto array = [&](std::string_view name, std::string_view type, int components, const auto& value_of) {
        const std::size_t offset = appended.size();
        append(std::uint64_t{parcels.size() * sizeof(std::invoke(value_of, Parcel{}))});
        for (const Parcel& parcel : parcels) append(std::invoke(value_of, parcel));
        return fmt::format(R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)",
                           name, type, components, offset) +
               '\n';
    };
    const auto place = [&](const Parcel& parcel) { return std::int64_t{&parcel - parcels.data()}; };

    std::string text = fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>
<FieldData><DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{}</DataArray></FieldData>
<Piece NumberOfPoints="{}" NumberOfVerts="{}">
)",
                                   time, parcels.size(), parcels.size());
    text += "<Points>\n" + array("position", "Float64", 3, &Parcel::position) + "</Points>\n<Verts>\n";
    text += array("connectivity", "Int64", 1, place);
    text += array("offsets", "Int64", 1, [&](const Parcel& parcel) { return place(parcel) + 1; });
    text += "</Verts>\n<PointData>\n";
    text += array("diameter", "Float64", 1, &Parcel::diameter);
    text += array("temperature", "Float64", 1, &Parcel::temperature);
    text += array("velocity", "Float64", 3, &Parcel::velocity);
    text += array("mass", "Float64", 1, &Parcel::mass);
    text += array("droplets", "Float64", 1, &Parcel::droplets);
    text += array("id", "UInt64", 1, &Parcel::id);
    text += array("injector", "Int32", 1, &Parcel::injector);
    text += array("cell", "Int32", 1, &Parcel::cell);
    text += array("stuck", "Int32", 1, [](const Parcel& parcel) { return std::int32_t{parcel.stuck()}; });
    text += "</PointData>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">_";
    text += appended;
    text += "\n</AppendedData>\n</VTKFile>\n";
    replace_file(file, text);
}

}  // namespace emberjet
