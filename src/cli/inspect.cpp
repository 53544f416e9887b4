#include "workflow/inspect.hpp"

#include "cli/help.hpp"
#include "cli/problem_options.hpp"
#include "cli/table_options.hpp"

namespace auricle::cli {

void add_inspect(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("inspect", "Show what is understood of a file, and what is still needed");
  set_examples(command,
               {"auricle inspect examples/lab-biaxial.csv", "auricle inspect examples/strand.csv"});
  const auto options = std::make_shared<workflow::InspectOptions>();
  command
      .add_option("file", options->file,
                  "A table, recording, mesh, case, stimulus file, law, model or run's folder")
      ->required();
  set_job(command, [options](const Progress&) { return workflow::inspect(*options); });

  add_table_options(command, options->table);
  add_recording_options(command, options->recording);
  command.option_defaults()->group("Meshes");
  io::MeshOptions& mesh = options->mesh;
  command.add_option("--mesh", options->recording_mesh,
                     "The mesh whose nodes are a recording's sites");
  command.add_option("--mesh-unit", mesh.unit, "um, mm, cm or m (default: um for openCARP)");
  command.add_option("--fibres", mesh.fibres, "The array of fibres, if its name is unusual");
  command.add_option("--fibre-file", mesh.fibre_file, "A VTK file with the mesh's fibres");
  command.add_option("--regions", mesh.regions, "The array of region labels");
}

}  // namespace auricle::cli
