#include "workflow/examples.hpp"

#include "core/error.hpp"

namespace auricle::workflow {

Outcome write_examples(const ExampleOptions& options) {
  const io::Path& folder = options.folder;
  if (exists(folder) && !is_directory(folder)) {
    throw InputError(folder.string(), "this is a file, but the examples need a folder");
  }
  for (const auto& [name, text] : example_files()) {
    if (!options.force && exists(folder / name) && io::read_file(folder / name) != text) {
      throw InputError((folder / name).string(), "this differs from the example, and would be lost",
                       "choose another folder with -o, or add --force");
    }
  }
  Outcome outcome{{{"output", folder.string()}}};
  for (const auto& [name, text] : example_files()) {
    io::write_file(folder / name, text);
    outcome.result["files"].push_back(name);
    outcome.summary += (folder / name).string() + '\n';
  }
  return outcome;
}

}  // namespace auricle::workflow
