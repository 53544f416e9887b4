#pragma once

#include <string>

#include "geometry/point.hpp"
#include "io/files.hpp"

namespace auricle::io {

/// Reads a text file line by line and word by word. Its errors give the line.
class WordReader {
 public:
  explicit WordReader(const Path& path);
  WordReader(const WordReader&) = delete;
  WordReader& operator=(const WordReader&) = delete;

  /// Moves to the next line that is not blank. Returns false at the end of the file.
  bool next_line();
  /// The same, where the file must go on with `what`.
  WordReader& line_of(std::string_view what);

  [[nodiscard]] bool line_has_more() const { return !line_.empty(); }
  std::string_view word();
  int integer();
  /// A header's count of `what`, of which there may be `most`. Each takes a line of the file.
  int count(std::string_view what, int most);
  double number();
  geometry::Point point();

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy = {}) const;

 private:
  [[nodiscard]] std::string where() const;
  template <class Number>
  Number parse(std::string_view kind);

  Path path_;
  std::string text_;
  std::string_view rest_;
  std::string_view line_;
  std::size_t line_number_ = 0;
};

}  // namespace auricle::io
