#pragma once

#include <algorithm>
#include <cmath>

namespace emberjet {

struct Vec3 {
    double x = 0, y = 0, z = 0;

    constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(double s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr Vec3 operator*(const Vec3& a, double s) { return s * a; }
constexpr Vec3 operator/(const Vec3& a, double s) { return (1 / s) * a; }
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }
constexpr Vec3& operator*=(Vec3& a, double s) { return a = s * a; }
constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr double norm_squared(const Vec3& a) { return dot(a, a); }
inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline Vec3 unit(const Vec3& a) { return a / norm(a); }

/// The part of a vector that is normal to a unit axis.
constexpr Vec3 normal_part(const Vec3& vector, const Vec3& axis) { return vector - dot(vector, axis) * axis; }

/// With zero for each component that is smaller than `noise`.
inline Vec3 without_noise(Vec3 vector, double noise) {
    for (int i = 0; i < 3; ++i) {
        if (std::abs(vector[i]) < noise) vector[i] = 0;
    }
    return vector;
}

/// The point of a segment that is nearest to the origin.
constexpr Vec3 nearest_on_segment(const Vec3& from, const Vec3& along) {
    return from + std::clamp(-dot(from, along) / dot(along, along), 0.0, 1.0) * along;
}

/// A 3 x 3 matrix, by rows.
struct Mat3 {
    Vec3 x, y, z;

    static constexpr Mat3 identity() { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; }
    constexpr bool operator==(const Mat3&) const = default;
};

constexpr Vec3 operator*(const Mat3& m, const Vec3& v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
constexpr Mat3 operator*(double s, const Mat3& m) { return {s * m.x, s * m.y, s * m.z}; }
constexpr Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Mat3 outer(const Vec3& a, const Vec3& b) { return {a.x * b, a.y * b, a.z * b}; }
constexpr Mat3 transpose(const Mat3& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
constexpr Mat3 inverse(const Mat3& m) {
    return (1 / dot(m.x, cross(m.y, m.z))) * transpose({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
}

/// Right-handed rotation by `angle` [rad] about a unit axis (Rodrigues' formula).
inline Mat3 rotation_about(const Vec3& axis, double angle) {
    const Mat3 turn{{0, -axis.z, axis.y}, {axis.z, 0, -axis.x}, {-axis.y, axis.x, 0}};
    return std::cos(angle) * Mat3::identity() + std::sin(angle) * turn + (1 - std::cos(angle)) * outer(axis, axis);
}

/// A rigid motion: rotation about the origin, then translation.
struct Transform {
    Mat3 rotation = Mat3::identity();
    Vec3 translation;

    constexpr Vec3 operator()(const Vec3& point) const { return rotation * point + translation; }
    constexpr Transform inverse() const { return {transpose(rotation), -(transpose(rotation) * translation)}; }
};

}  // namespace emberjet
