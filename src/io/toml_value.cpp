#include "io/toml_value.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

#include "io/text.hpp"
#include "io/toml_typing.hpp"

namespace auricle::io {
namespace {

std::string usual_spelling(std::string_view key) {
  if (key.size() == 1) return std::string(key);
  std::string usual = name_key(key);
  std::ranges::replace(usual, '-', '_');
  if (usual.starts_with("fiber")) usual.replace(0, 5, "fibre");
  return usual == "center" ? "centre" : usual;
}

}  // namespace

struct TomlValue::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node& value;
  std::string key;

  [[nodiscard]] TomlValue child(const toml::node& node, std::string name) const {
    return TomlValue(std::make_shared<Node>(Node{document, node, std::move(name)}));
  }

  template <class Type>
  [[nodiscard]] const auto& as(const TomlValue& owner, std::string_view wanted) const {
    if (!value.is<Type>()) {
      std::ostringstream found;
      found << value.type();
      owner.refuse(fmt::format("this must be {}, but is of type {}", wanted, found.str()));
    }
    return *value.as<Type>();
  }
};

TomlValue TomlValue::parse(std::string_view text, const std::string& source) {
  try {
    const auto document =
        std::make_shared<toml::table>(toml::parse(as_strict_toml(text), std::string(source)));
    return TomlValue(std::make_shared<Node>(Node{document, *document, ""}));
  } catch (const toml::parse_error& error) {
    const auto [line, column] = error.source().begin;
    throw InputError(fmt::format("{}:{}:{}", source, line, column), error.description());
  }
}

std::string TomlValue::where() const {
  const std::string& file = *node_->document->source().path;
  if (node_->key.empty()) return file;
  return fmt::format("{}:{}: {}", file, node_->value.source().begin.line, node_->key);
}

bool TomlValue::is_text() const { return node_->value.is_string(); }
bool TomlValue::is_list() const { return node_->value.is_array(); }

std::string TomlValue::text() const { return *node_->as<std::string>(*this, "text in quotes"); }
std::string TomlValue::name() const { return name_key(trimmed(text())); }

std::filesystem::path TomlValue::file(const std::filesystem::path& folder) const {
  std::string name = text();
  if (std::error_code unknown; exists(folder / name, unknown)) return folder / name;
  std::ranges::replace(name, '\\', '/');
  if (name.find(":/") == 1) {
    refuse(fmt::format("'{}' is on a Windows drive", text()), "give its path from this file");
  }
  return folder / trimmed(name);
}

bool TomlValue::boolean() const {
  return is_text() ? choice({"false", "true"}) == 1 : *node_->as<bool>(*this, "true or false");
}

double TomlValue::number() const {
  if (const auto* whole = node_->value.as_integer()) return static_cast<double>(**whole);
  const std::string quoted = is_text() ? text() : "";
  const char* const end = quoted.data() + quoted.size();
  double value = 0;
  if (std::from_chars(quoted.data(), end, value) != std::from_chars_result{end, {}}) {
    value = *node_->as<double>(*this, "a number");
  }
  if (!std::isfinite(value)) refuse(fmt::format("this is {}, but must be finite", value));
  return value;
}

double TomlValue::positive() const {
  if (number() <= 0) refuse(fmt::format("this is {:g}, but must be positive", number()));
  return number();
}

double TomlValue::non_negative() const {
  if (number() < 0) refuse(fmt::format("this is {:g}, but must not be negative", number()));
  return number();
}

int TomlValue::integer(int lowest, int highest) const {
  const double value = number();
  if (value != std::floor(value) || value < lowest || value > highest) {
    refuse(fmt::format("this is {:g}, but must be a whole number from {} to {}", value, lowest,
                       highest));
  }
  return static_cast<int>(value);
}

geometry::Point TomlValue::point() const {
  geometry::Point result;
  std::ranges::transform(items(1, 3), result.begin(), &TomlValue::number);
  return result;
}

std::size_t TomlValue::choice(const std::vector<std::string_view>& choices) const {
  const auto found = std::ranges::find(choices, name(), name_key);
  if (found == choices.end()) {
    refuse(fmt::format("'{}' is unknown", text()),
           fmt::format("choose from {}", fmt::join(choices, ", ")));
  }
  return found - choices.begin();
}

std::vector<TomlValue> TomlValue::items() const {
  std::vector<TomlValue> result;
  for (const toml::node& item : node_->as<toml::array>(*this, "a list in [ ]")) {
    result.push_back(node_->child(item, node_->key));
  }
  return result;
}

std::vector<TomlValue> TomlValue::items(std::size_t fewest, std::size_t most) const {
  std::vector<TomlValue> result = items();
  if (result.size() < fewest || result.size() > most) {
    refuse(fmt::format("this list has {} items, but needs {}{}", result.size(), fewest,
                       most > fewest ? fmt::format(" to {}", most) : ""));
  }
  return result;
}

std::vector<std::string> TomlValue::keys() const {
  std::vector<std::string> result;
  for (const auto& [key, value] : node_->as<toml::table>(*this, "a table")) {
    result.emplace_back(key.str());
  }
  return result;
}

void TomlValue::allow_only(const std::vector<std::string_view>& allowed) const {
  std::map<std::string, std::string> seen;
  for (const std::string& key : keys()) {
    const auto [first, is_new] = seen.emplace(usual_spelling(key), key);
    if (!is_new) (*this)[key].refuse(fmt::format("this is also given as {}", first->second));
    if (std::ranges::find(allowed, first->first, usual_spelling) != allowed.end()) continue;
    (*this)[key].refuse("this key is unknown here",
                        fmt::format("the keys are {}", fmt::join(allowed, ", ")));
  }
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
  const toml::table& table = node_->as<toml::table>(*this, "a table");
  const toml::node* value = table.get(key);
  for (auto entry = table.begin(); value == nullptr && entry != table.end(); ++entry) {
    if (usual_spelling(entry->first.str()) == usual_spelling(key)) value = &entry->second;
  }
  if (value == nullptr) return std::nullopt;
  return node_->child(*value,
                      fmt::format("{}{}{}", node_->key, node_->key.empty() ? "" : ".", key));
}

TomlValue TomlValue::operator[](std::string_view key) const {
  if (auto value = find(key)) return *value;
  refuse(fmt::format("'{}' is missing", key));
}

std::string_view TomlValue::one_of(const std::vector<std::string_view>& alternatives) const {
  std::vector<std::string_view> given = alternatives;
  std::erase_if(given, [&](std::string_view key) { return !find(key); });
  if (given.size() != 1) {
    refuse(fmt::format("this needs exactly one of {}, but has {}", fmt::join(alternatives, ", "),
                       given.empty() ? "none" : fmt::format("{}", fmt::join(given, " and "))));
  }
  return given.front();
}

std::vector<TomlValue> TomlValue::list(std::string_view key) const {
  const auto value = find(key);
  if (value && value->node_->value.is_table()) return {*value};
  return value ? value->items() : std::vector<TomlValue>{};
}

}  // namespace auricle::io
