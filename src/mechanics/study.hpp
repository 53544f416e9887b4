#pragma once

#include "mechanics/search.hpp"

namespace auricle::mechanics {

/// Specimens, ready to be fitted.
struct Study {
  /// The free faces of each specimen's uniaxial tests are placed by its law in `around`.
  Study(Specimens all, TermSet terms, std::span<const Law> around);

  Specimens specimens;
  std::vector<std::optional<Design>> designs;
  std::vector<Moments> moments;
};

/// Whether the laws move the free faces of any test from where isotropy leaves them.
[[nodiscard]] bool moves_free_faces(Specimens specimens, std::span<const Law> laws);

/// The law's terms, fitted to all the specimens at once with their free faces in balance.
[[nodiscard]] Fit fit_exactly(Specimens specimens, const Law& start);

/// `fit_exactly` for each specimen.
void balance(Specimens specimens, Model& model);

}  // namespace auricle::mechanics
