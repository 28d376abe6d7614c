#pragma once

#include <numbers>

namespace emberjet {

inline constexpr double pi = std::numbers::pi;
inline constexpr double gas_constant = 8.31446261815324;  ///< [J/(mol K)]
inline constexpr double standard_temperature = 298.15;    ///< [K]
inline constexpr double standard_pressure = 101325;       ///< [Pa]
inline constexpr double calorie = 4.184;                  ///< thermochemical [J]
inline constexpr double avogadro = 6.02214076e23;         ///< [1/mol]
inline constexpr double electron_volt = 1.602176634e-19;  ///< [J]

constexpr double square(double x) { return x * x; }
constexpr double cube(double x) { return x * x * x; }

}  // namespace emberjet
