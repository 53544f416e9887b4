#pragma once

#include "io/model/model_file.hpp"

// A checksum shows that a model is as it was written, not that we wrote it. These throw
// `std::length_error` unless its parts fit each other, which the engines take on trust.
namespace auricle::io {

/// The CBOR parser recurses without limit, and would overflow the stack.
void require_shallow_cbor(std::string_view bytes);

void require_consistent(const geometry::Mesh& mesh, const pinn::Harmonics& harmonics);
void require_consistent(const SavedModel& model);

}  // namespace auricle::io
