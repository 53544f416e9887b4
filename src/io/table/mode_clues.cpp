#include "io/table/mode_clues.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "io/text.hpp"

namespace auricle::io {
namespace {

using mechanics::find_mode;
using mechanics::Mode;

/// Those that a title names. It may count its tests, so "uniaxial 2" does not mean axis 2.
std::vector<const Mode*> modes_in_title(std::string plain) {
  std::vector<const Mode*> modes;
  for (const std::string_view name :
       {"equibiaxial", "biaxial", "uniaxial", "pure_shear", "shear_12", "shear_13", "shear_21",
        "shear_23", "shear_31", "shear_32"}) {
    const std::string word = plain_name(name);
    const std::size_t at = plain.find(word);
    if (at == std::string::npos) continue;
    plain.erase(at, word.size());
    modes.push_back(find_mode(name));
  }
  return modes;
}

/// Whether a title hints at an axis or a constraint that the mode's name leaves out.
bool qualifies_mode(const std::string& plain) {
  constexpr std::array kHints{"cross",  "trans",  "perp",     "circ",  "long",
                              "radial", "normal", "confined", "strain"};
  return plain.ends_with("axialy") || plain.ends_with("axialz") || plain.ends_with("axialsheet") ||
         std::ranges::any_of(
             kHints, [&](const char* hint) { return plain.find(hint) != std::string::npos; });
}

struct TitleClue {
  const Mode* mode = nullptr;
  bool is_qualified = false;
  std::string title;
};

TitleClue title_clue(std::span<const std::string> names) {
  bool is_qualified = false;
  for (const std::string& name : names) {
    std::string plain = plain_name(name);
    if (const std::size_t at = plain.find("stressstrain"); at != std::string::npos)
      plain.erase(at, 12);
    is_qualified |= qualifies_mode(plain);
    const std::vector<const Mode*> modes = modes_in_title(plain);
    if (!modes.empty()) return {modes.size() == 1 ? modes[0] : nullptr, is_qualified, name};
  }
  return {};
}

/// The axes along which the header has a deformation, and those along which it has a load.
std::array<std::set<int>, 2> header_axes(const Header& header) {
  std::array<std::set<int>, 2> axes;
  for (const HeaderCell& cell : header.cells) {
    if (cell.is_quantity() &&
        cell.heading->component.value_or(mechanics::kShear) != mechanics::kShear) {
      axes.at(cell.heading->is_load() ? 1 : 0).insert(*cell.heading->component);
    }
  }
  return axes;
}

/// Whether the names go "stretch 1, stress 1, stretch 2, stress 2", which may count specimens.
bool may_count_specimens(const Header& header) {
  bool follows_load = false;
  for (const HeaderCell& cell : header.cells) {
    if (!cell.is_quantity()) continue;
    const std::string plain = plain_name(cell.name);
    const bool is_counted = std::ranges::count(plain, '2') == 1;
    if (follows_load && cell.heading->is_deformation() && is_counted) return true;
    follows_load |= cell.heading->is_load();
  }
  return false;
}

/// The mode that drives just these axes, and leaves the others free.
const Mode* mode_driving(const std::set<int>& axes) {
  std::string roles = "fff-";
  for (const int axis : axes) roles[axis] = 'd';
  const auto* const found = std::ranges::find(mechanics::kModes, roles, &Mode::roles);
  return found == mechanics::kModes.end() ? nullptr : found;
}

bool contradicts_title(const Mode& stated, const Mode& titled) {
  if (titled.is_uniaxial() || stated.is_uniaxial())
    return titled.is_uniaxial() != stated.is_uniaxial();
  return &stated != &titled && !titled.name.starts_with("biaxial") &&
         !stated.name.starts_with("biaxial");
}

}  // namespace

const Mode* block_mode(const Block& block, const TableSettings& settings,
                       std::span<const std::string> names) {
  const TitleClue clue = title_clue(names);
  if (settings.mode != nullptr) {
    // A range shows that the user means this block, whatever stands above it.
    if (clue.mode == nullptr || settings.range || !contradicts_title(*settings.mode, *clue.mode))
      return settings.mode;
    throw InputError(
        block.sheet->place(block.rows[0]),
        fmt::format("the rows are called '{}', but given mode {}", excerpt(clue.title),
                    settings.mode->name),
        fmt::format(
            "if that is right, add {}",
            settings.spell("range", fmt::format("{}:{}", block.sheet->line(block.header.row),
                                                block.sheet->line(block.rows.back())))));
  }
  const auto [deformed, loaded] = header_axes(block.header);
  const std::set<int>& axes = loaded.empty() ? deformed : loaded;
  const bool is_uniaxial = clue.mode != nullptr && clue.mode->is_uniaxial();
  if (axes.size() == 2 && (deformed.empty() || std::ranges::includes(deformed, axes))) {
    const bool is_doubtful =
        is_uniaxial || (clue.mode == nullptr && may_count_specimens(block.header));
    return is_doubtful ? nullptr : mode_driving(axes);
  }
  if (is_uniaxial && axes.size() == 1 && *axes.begin() != 0) return mode_driving(axes);
  return clue.is_qualified ? nullptr : clue.mode;
}

}  // namespace auricle::io
