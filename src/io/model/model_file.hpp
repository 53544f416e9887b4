#pragma once

#include <optional>

#include "calibration/course.hpp"
#include "io/files.hpp"
#include "io/recording/layout.hpp"
#include "pinn/field.hpp"
#include "pinn/training/state.hpp"
#include "pinn/units.hpp"

namespace auricle::io {

/// An unfinished training.
struct Checkpoint {
  std::string task;  ///< The inputs and settings, which a resumed run must share.
  pinn::TrainingState state;
};

/// A calibrated simulation. The field beside it was only its first guess.
struct Calibrated {
  std::string case_text;  ///< TOML. Any files that it names lie beside the model.
  calibration::Course course;
};

/// A fitted field, with all that it takes to query it in the user's terms.
struct SavedModel {
  pinn::Field field;
  int site_dimension = 0;  ///< How many of x, y and z the recording had.
  std::vector<std::string> gates;
  pinn::Units units;
  /// The sites and times that were fitted, in the recording's units. Format 1 has none.
  std::optional<Layout> recorded;
  std::optional<Checkpoint> checkpoint;
  std::optional<Calibrated> calibrated;
};

/// The file is a CBOR map of `format_version`, `crc32` and `model`, which is CBOR in its turn.
void write_model(const Path& path, const SavedModel& model);
[[nodiscard]] SavedModel read_model(const Path& path);

}  // namespace auricle::io
