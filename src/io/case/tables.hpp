#pragma once

#include "io/case/case_file.hpp"
#include "io/recording/array_file.hpp"
#include "io/toml_value.hpp"

// The larger parts of `parse_case`.
namespace auricle::io {

/// Finds the files that a case names, and remembers them.
struct CaseInputs {
  Path folder;
  std::vector<Path> paths;

  Path find(const TomlValue& name) { return paths.emplace_back(name.file(folder)); }
};

[[nodiscard]] simulation::Domain read_domain(const TomlValue& document, CaseInputs& inputs);

/// Sets the diffusion of a case that has its model and domain.
void read_diffusion(const TomlValue& document, CaseInputs& inputs, simulation::Case& setup);

/// Sets the case's initial state, and its start if the state has a time.
void read_initial_state(const TomlValue& table, CaseInputs& inputs, simulation::Case& setup);

/// An array that has `components` values for each site of a domain.
[[nodiscard]] std::vector<float> read_site_array(const ArrayFile& file, const std::string& name,
                                                 Shape sites, std::size_t components = 1);

}  // namespace auricle::io
