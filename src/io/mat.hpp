#pragma once

#include "io/recording/array_file.hpp"
#include "io/recording/output_array.hpp"

namespace auricle::io {

using MatFile = ArrayFile;
using MatVariable = OutputArray;

}  // namespace auricle::io
