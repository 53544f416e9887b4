#include "workflow/run_folder.hpp"

#include <algorithm>

#include "core/threads.hpp"

namespace auricle::workflow {
namespace {

constexpr std::string_view kResultFile = "result.json";

bool same_file(const io::Path& a, const io::Path& b) {
  std::error_code missing;
  return equivalent(a, b, missing);
}

io::Path usable_folder(const io::Path& folder) {
  if (folder.empty()) throw InputError("-o", "the folder's name is empty");
  if (std::error_code unknown; exists(folder, unknown) && !is_directory(folder)) {
    throw InputError(folder.string(), "this is a file, but a run needs a folder");
  }
  return folder;
}

std::vector<std::string> entries_of(const io::Path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (!io::Staging::is_hidden(entry)) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

/// People change these by hand, which makes them theirs.
io::Json checksums_of_editable(const io::Path& folder) {
  io::Json checksums = io::Json::object();
  for (const io::Path name : entries_of(folder)) {
    const io::Path kind = name.extension();
    if (kind == ".toml" || kind == ".json" || kind == ".csv") {
      checksums[name.string()] = io::checksum(folder / name);
    }
  }
  return checksums;
}

/// The files that the run in `folder` wrote, less those that were changed since.
io::Staging::Names files_of_run(const io::Path& folder) {
  const auto is_file = [&](const io::Path& name) {
    return is_regular_file(symlink_status(folder / name));
  };
  if (!is_file(kResultFile)) return {};
  io::Json result = io::Json::parse(io::read_file(folder / kResultFile), nullptr, false);
  if (!result.contains("files") || !result.contains("auricle_version")) return {};
  const io::Json checksums = std::move(result["checksums"]);
  const io::Json& listed = result["files"];
  io::Staging::Names names{kResultFile};
  for (const std::string& name : entries_of(folder)) {
    const io::Path path = folder / name;
    if (std::find(listed.begin(), listed.end(), name) == listed.end() || is_symlink(path)) continue;
    if (is_directory(path)) {
      // A run's subfolders hold only the numbered arrays of an XDMF file.
      for (const io::Path& part : io::files_under(path)) {
        const bool numbered = part.string() == fmt::format("{}.raw", std::atol(part.c_str()));
        if (numbered && is_file(name / part)) names.insert(name / part);
      }
    } else if (!checksums.contains(name) || checksums[name] == io::checksum(path)) {
      names.insert(name);
    }
  }
  return names;
}

io::Path unused_subfolder(const io::Path& folder) {
  for (int number = 1;; ++number) {
    io::Path path = folder / fmt::format("new-run-{}", number);
    if (!io::is_taken(path)) return path;
  }
}

}  // namespace

RunFolder::RunFolder(RunOptions options, std::string_view command)
    : options_(std::move(options)),
      command_(command),
      staging_(usable_folder(path()), "run", path()) {
  if (!options_.force && !entries_of(path()).empty()) {
    throw InputError(path().string(), "the folder is not empty",
                     "choose another, or add --force to replace the run in it");
  }
  will_write({kResultFile, "report.html"});
}

void RunFolder::add_input(const io::Path& path) {
  checksums_.push_back({{"path", path.string()}, {"crc32", io::checksum(path)}});
  inputs_.push_back(path);
}

void RunFolder::will_write(const io::Staging::Names& names) const {
  require_free(names, replaceable_files());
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
  io::Json result = shared_fields();
  result["seconds"] = stopwatch_.seconds();
  result.update(details);
  result["files"] = entries_of(staging_.path());
  result["checksums"] = checksums_of_editable(staging_.path());
  io::write_json(stage(kResultFile), result);
  const io::Staging::Names earlier = replaceable_files();
  try {
    require_free(io::files_under(staging_.path()), earlier);
  } catch (const InputError& obstacle) {
    const io::Path kept = unused_subfolder(path());
    rename(staging_.path(), kept);
    throw InputError(kept.string(), "the finished run was put here", obstacle.what());
  }
  staging_.publish(earlier);
  return result;
}

bool RunFolder::is_input(const io::Path& path) const {
  return std::ranges::any_of(inputs_,
                             [&](const io::Path& input) { return same_file(input, path); });
}

io::Staging::Names RunFolder::replaceable_files() const {
  if (!options_.force) return {};
  io::Staging::Names names = files_of_run(path());
  std::erase_if(names, [&](const io::Path& name) { return is_input(path() / name); });
  return names;
}

void RunFolder::require_free(const io::Staging::Names& names,
                             const io::Staging::Names& replaceable) const {
  for (const io::Path& name : names) {
    const io::Path top = path() / *name.begin();
    const bool in_subfolder = is_directory(symlink_status(top));
    const io::Path place = in_subfolder ? path() / name : top;
    if (!io::is_taken(place) || replaceable.contains(name)) continue;
    throw InputError(place.string(),
                     fmt::format("the run writes a file of this name, but this one {}",
                                 is_input(place) ? "is an input" : "is yours, or was edited"),
                     "move it, or choose another folder");
  }
}

void require_distinct(const io::Path& output, const io::Path& input) {
  if (same_file(output, input)) {
    throw InputError(output.string(), "this is also an input, and would be lost",
                     "choose another name for the output");
  }
}

}  // namespace auricle::workflow
