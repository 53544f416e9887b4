// libFuzzer targets for the parsers that are our own. AURICLE_FUZZ_TARGET names the one to run.
// A target may throw an InputError. Anything else that goes wrong is a fault.

#include <zip.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "core/error.hpp"
#include "core/threads.hpp"
#include "io/case/case_file.hpp"
#include "io/case/stimulus_file.hpp"
#include "io/law/export.hpp"
#include "io/law/law_file.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/model/model_file.hpp"
#include "io/recording/recording.hpp"
#include "io/table/measured.hpp"
#include "io/table/tissue_table.hpp"

namespace auricle::fuzz {
namespace {

/// The readers take paths, so each input goes to a file. Give each fuzzer its own TMPDIR.
io::Path as_file(std::string_view name, std::string_view bytes) {
  io::Path path = std::filesystem::temp_directory_path() / name;
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

/// Removes and returns the input up to the next form feed.
std::string_view next_part(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find('\f'));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

/// An input is an extension and then the file. For openCARP it has all three files.
void mesh(std::string_view input) {
  const std::string extension(next_part(input));
  const io::MeshOptions options{.unit = "mm", .any_size = true};
  if (extension == ".msh") {
    std::ignore = io::read_mesh(as_file("mesh.msh", input), options);
  } else if (extension == ".pts") {
    as_file("mesh.pts", next_part(input));
    as_file("mesh.elem", next_part(input));
    std::ignore = io::read_mesh(as_file("mesh.lon", input), options);
  } else {
    io::require_whole_vtk_file(input, extension, "mesh");
  }
}

/// Regions and holes visit every site, which on a large domain is not parsing.
bool has_many_sites(const io::TomlValue& document) {
  double sites = 1;
  if (const auto grid = document.find("grid")) {
    for (const io::TomlValue& cells : (*grid)["cells"].items()) sites *= cells.number();
  }
  if (const auto shell = document.find("shell")) {
    shell->read("sites", sites, &io::TomlValue::number);
  }
  return sites > 20'000;
}

/// Stimulus files are cases with fewer tables.
void case_file(std::string_view input) {
  if (input.find('/') != std::string_view::npos) return;  // Named files stay in TMPDIR.
  const io::TomlValue document = io::TomlValue::parse(input, "case");
  std::ignore = io::read_stimuli(document);
  if (has_many_sites(document)) return;
  std::ignore = io::parse_case(input, std::filesystem::temp_directory_path() / "case.toml");
}

void law(std::string_view input) {
  const mechanics::Material material = io::read_material(as_file("law.json", input));
  std::ignore = io::material_json(material);
  const mechanics::Loading loading{&mechanics::kModes[input.size() % mechanics::kModes.size()],
                                   {1.1, 1.1, 1.1, 0.1}};
  std::ignore = stress(material.law, loading, loading.mode->roles.find('d'));
  if (material.range) std::ignore = outside(*material.range, material.law, loading);
  io::ExportedLaw exported{material.law, "kPa", material.range};
  std::erase_if(exported.law.terms, [](const auto& term) { return term.amplitude == 0; });
  constexpr std::array kWriters{io::to_abaqus_subroutine, io::to_abaqus_table, io::to_felupe,
                                io::to_c};
  std::ignore = kWriters[input.size() % kWriters.size()](exported);
}

/// A model's file with the length and checksum put right, so that changes reach its content.
std::string resealed(std::string_view file) {
  constexpr std::string_view kModelKey = "\x65model\x59";  // Its length follows in two bytes.
  const std::size_t key = file.find(kModelKey);
  if (key == std::string_view::npos || file.size() < key + kModelKey.size() + 2) {
    return std::string(file);
  }
  const std::string_view content = file.substr(key + kModelKey.size() + 2);
  std::string sealed;
  io::Json::to_cbor({{"format_version", content.find("pixel_size") == std::string::npos ? 1 : 2},
                     {"crc32", io::checksum_of(content)},
                     {"model", io::Json::binary({content.begin(), content.end()})}},
                    sealed);
  return sealed;
}

void model(std::string_view input) {
  const io::SavedModel saved = io::read_model(as_file("model.cbor", resealed(input)));
  const pinn::Field& field = saved.field;
  std::ignore = field.domain.description();
  const std::array places{field.domain.locate({1, 0, 0}), field.domain.locate({2, 1, 0})};
  const std::array times{field.time().begin, field.time().end};
  with_threads(1, [&] { std::ignore = predict(field, places, times, 1 + saved.gates.size()); });
  if (const auto& scales = saved.units.by_site) {
    pinn::Recording sample{.sites = {{1, 0, 0}}, .times = {1}, .values = {0.5}};
    scales->from_model(sample);
  }
  if (saved.calibrated) {
    const pinn::Recording& recording = saved.calibrated->course.recording;
    for (const auto& start : saved.calibrated->course.starts) {
      std::ignore = recording.values.at(recording.index(start.frame, recording.sites.size() - 1));
    }
  }
}

void read_tables(const io::Path& file) {
  io::TissueTables tables({&file, 1}, {});
  io::MeasuredCurves curves({});
  for (io::BlockReader& block : tables.blocks) {
    block.need_measured_curves({});
    std::ignore = describe_columns(block.columns);
    if (block.columns.needs.empty()) curves.add(block);
  }
  std::ignore = curves.warnings();
}

/// An input is a text table, and may go on with a manifest for it.
void table(std::string_view input) {
  const io::Path text = as_file("table.csv", next_part(input));
  if (input.empty()) return read_tables(text);
  if (input.find_first_of("/\\") != std::string_view::npos) return;
  read_tables(as_file("manifest.toml", input));
}

/// An input is an .xls file, or the XML parts of an .xlsx file, which are zipped here.
void workbook(std::string_view input) {
  if (!input.starts_with('<')) return read_tables(as_file("book.xls", input));
  const io::Path path = as_file("book.xlsx", "");
  zip_t* const archive = zip_open(path.c_str(), ZIP_TRUNCATE, nullptr);
  for (const char* name : {"xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/styles.xml",
                           "xl/sharedStrings.xml", "xl/sheet.xml"}) {
    const std::string_view part = next_part(input);
    zip_source_t* const source = zip_source_buffer(archive, part.data(), part.size(), 0);
    zip_set_file_compression(archive, zip_file_add(archive, name, source, 0), ZIP_CM_STORE, 0);
  }
  zip_close(archive);
  read_tables(path);
}

/// An input is an extension and then the file.
void recording(std::string_view input) {
  constexpr std::array kExtensions{".mat", ".npy", ".npz", ".igb", ".tif", ".csv"};
  const std::string extension(next_part(input));
  if (std::ranges::count(kExtensions, extension) == 0) return;
  const io::ArrayFile file(as_file("recording" + extension, input));
  for (const auto& [name, array] : file.contents().arrays) std::ignore = file.read<double>(name);
  io::ReadingOptions options;
  if (!file.has("t")) options = {.pixel_size = {0.5}, .frame_rate = 100};
  const io::Layout layout = io::find_layout(file, options);
  std::ignore = io::read_recording(file, layout);
  std::ignore = io::read_own_mask(file, layout);
}

using Target = void (*)(std::string_view);

Target chosen_target() {
  const std::map<std::string, Target> targets{
      {"mesh", mesh},          {"case", case_file}, {"law", law},
      {"model", model},        {"table", table},    {"workbook", workbook},
      {"recording", recording}};
  const char* const name = std::getenv("AURICLE_FUZZ_TARGET");
  return targets.at(name != nullptr ? name : "");
}

}  // namespace
}  // namespace auricle::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auricle::fuzz::Target kTarget = auricle::fuzz::chosen_target();
  try {
    kTarget({reinterpret_cast<const char*>(data), size});
  } catch (const auricle::InputError&) {
    return 0;
  }
  return 0;
}
