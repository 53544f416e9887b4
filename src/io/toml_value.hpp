#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "geometry/point.hpp"

namespace auricle::io {

/// A value in a TOML document. Asking it for what it does not hold is an `InputError` that gives
/// its line and key. Letter case matters only in keys of one letter, such as V and v.
class TomlValue {
 public:
  /// The whole document. `source` names it in errors.
  [[nodiscard]] static TomlValue parse(std::string_view text, const std::string& source);

  /// "file:line: key".
  [[nodiscard]] std::string where() const;
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy = {}) const {
    throw InputError(where(), cause, remedy);
  }

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;

  [[nodiscard]] std::string text() const;
  /// Text in the one spelling that `name_key` gives.
  [[nodiscard]] std::string name() const;
  /// The file that this text names, from `folder`.
  [[nodiscard]] std::filesystem::path file(const std::filesystem::path& folder) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;  ///< Finite.
  [[nodiscard]] double positive() const;
  [[nodiscard]] double non_negative() const;
  [[nodiscard]] int integer(int lowest, int highest) const;
  [[nodiscard]] geometry::Point point() const;  ///< One to three numbers.
  /// The place of this text among `choices`.
  [[nodiscard]] std::size_t choice(const std::vector<std::string_view>& choices) const;

  [[nodiscard]] std::vector<TomlValue> items() const;
  [[nodiscard]] std::vector<TomlValue> items(std::size_t fewest, std::size_t most) const;

  /// Refuses a table that has any other key.
  void allow_only(const std::vector<std::string_view>& allowed) const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const;
  [[nodiscard]] TomlValue operator[](std::string_view key) const;
  /// The one of `alternatives` that the table has.
  [[nodiscard]] std::string_view one_of(const std::vector<std::string_view>& alternatives) const;
  /// The items of an optional list, such as the tables headed [[key]].
  [[nodiscard]] std::vector<TomlValue> list(std::string_view key) const;

  /// Sets `target` from `key`, if the table has it, by one of the functions above.
  template <class Target, class Value>
  void read(std::string_view key, Target& target, Value (TomlValue::*as)() const) const {
    if (const auto value = find(key)) target = (*value.*as)();
  }

 private:
  struct Node;
  explicit TomlValue(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace auricle::io
