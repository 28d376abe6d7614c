#pragma once

#include <hdf5.h>

#include <string>

#include "core/error.hpp"

namespace emberjet {

/// Passes on what an HDF5 call returned, or throws RunError with `failure` if the call failed.
template <class Status>
Status hdf5_result(Status status, const std::string& failure) {
    if (status < 0) throw RunError(failure);
    return status;
}

inline hid_t file_access_properties() {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
    // From the 1.8 format on, HDF5 checksums its own structures, so damage there is an error and not a crash.
    H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_file_locking(properties, false, true);
    return properties;
}

/// Owns an HDF5 identifier of any kind.
class Hdf5Handle {
public:
    Hdf5Handle(hid_t id, const std::string& failure) : id_(hdf5_result(id, failure)) {}
    ~Hdf5Handle() { H5Idec_ref(id_); }
    Hdf5Handle(const Hdf5Handle&) = delete;
    Hdf5Handle& operator=(const Hdf5Handle&) = delete;
    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

}  // namespace emberjet
