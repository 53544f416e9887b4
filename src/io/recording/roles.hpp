#pragma once

#include "io/recording/array_file.hpp"

namespace auricle::io {

/// Finds which of a file's arrays is the potential, the time, a coordinate, the mask or a gate.
class ArrayRoles {
 public:
  /// `stated` holds the user's choices, as ROLE=NAME.
  ArrayRoles(const ArrayFile& file, const std::vector<std::string>& stated);

  /// The array for "V", "t", "x", "y", "z" or "mask", or one that has the role's own name. Empty
  /// if there is none. Of several in different groups it takes the one nearest the potential. Ask
  /// for V first, and for x before y and z.
  [[nodiscard]] std::string find(const std::string& role);
  /// The same, but refuses a file that has none.
  [[nodiscard]] std::string require(const std::string& role);

 private:
  [[nodiscard]] bool may_serve(const std::string& role, const std::string& name, bool exact) const;
  [[nodiscard]] std::string by_usual_name(const std::string& role) const;
  [[nodiscard]] std::string only_matrix() const;

  const ArrayFile& file_;
  std::map<std::string, std::string> stated_;
  std::string potential_;
  std::string x_;
};

}  // namespace auricle::io
