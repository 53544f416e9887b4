#include "workflow/run_folder.hpp"

#include <algorithm>

#include "core/threads.hpp"

namespace auricle::workflow {
namespace {

namespace fs = std::filesystem;

constexpr int kResultFormatVersion = 1;
constexpr std::string_view kResultFile = "result.json";

bool same_file(const io::Path& a, const io::Path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

/// The folder's entries, less what a killed run left staged.
std::vector<std::string> entries_of(const io::Path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(".partial-")) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

/// The entries of `folder` that the run in it wrote.
std::vector<std::string> files_of_run(const io::Path& folder) {
  if (!fs::exists(folder / kResultFile)) return {};
  const auto result = io::Json::parse(io::read_file(folder / kResultFile), nullptr, false);
  if (!result.contains("files") || !result.contains("auricle_version")) return {};
  const io::Json& listed = result["files"];
  std::vector<std::string> names = entries_of(folder);
  std::erase_if(names, [&](const std::string& name) {
    return std::find(listed.begin(), listed.end(), name) == listed.end();
  });
  return names;
}

}  // namespace

RunFolder::RunFolder(RunOptions options, std::string_view command)
    : options_(std::move(options)), command_(command) {
  io::Path& folder = options_.folder;
  if (folder.empty()) throw InputError("-o", "the folder's name is empty");
  if (!folder.has_filename()) folder = folder.parent_path();
  const bool exists = fs::exists(folder);
  if (exists && !fs::is_directory(folder)) {
    throw InputError(folder.string(), "this is a file, but a run needs a folder");
  }
  if (exists && !options_.force && !entries_of(folder).empty()) {
    throw InputError(folder.string(), "the folder is not empty",
                     "choose another, or add --force to replace the run in it");
  }
  staging_ = io::temporary_beside(exists ? folder / "run" : folder);
  if (std::error_code error; !fs::create_directories(staging_, error)) {
    throw InputError(folder.string(), fmt::format("cannot write here: {}", error.message()));
  }
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

void RunFolder::add_input(const io::Path& path) {
  checksums_.push_back({{"path", path.string()}, {"crc32", io::checksum(path)}});
  inputs_.push_back(path);
}

io::Json RunFolder::shared_fields() const {
  io::Json fields{{"format_version", kResultFormatVersion},
                  {"auricle_version", AURICLE_VERSION},
                  {"command", command_},
                  {"seed", options_.seed},
                  {"threads", thread_count()},
                  {"inputs", checksums_}};
  if (!options_.fingerprint.empty()) fields["fingerprint"] = options_.fingerprint;
  return fields;
}

io::Json RunFolder::commit(const io::Json& details) {
  const std::vector<std::string> files = entries_of(staging_);
  io::Json result = shared_fields();
  result["seconds"] = stopwatch_.seconds();
  result["files"] = files;
  result.update(details);
  io::write_json(stage(kResultFile), result);
  if (fs::exists(options_.folder)) {
    move_into_existing_folder(files);
  } else {
    fs::rename(staging_, options_.folder);
  }
  return result;
}

bool RunFolder::is_input(const io::Path& path) const {
  return std::ranges::any_of(inputs_,
                             [&](const io::Path& input) { return same_file(input, path); });
}

void RunFolder::move_into_existing_folder(const std::vector<std::string>& files) const {
  const io::Path& folder = options_.folder;
  if (!options_.force && fs::exists(folder / kResultFile)) {
    throw InputError(folder.string(), "another run finished here first", "choose another folder");
  }
  for (const std::string& name : files_of_run(folder)) {
    if (!is_input(folder / name)) fs::remove_all(folder / name);
  }
  for (const std::string& name : files) fs::rename(stage(name), folder / name);
  fs::rename(stage(kResultFile), folder / kResultFile);
}

void require_distinct(const io::Path& output, const io::Path& input) {
  if (same_file(output, input)) {
    throw InputError(output.string(), "this is also an input, and would be lost",
                     "choose another name for the output");
  }
}

}  // namespace auricle::workflow
