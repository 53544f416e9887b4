#pragma once

#include "io/table/columns.hpp"
#include "mechanics/phases.hpp"

namespace auricle::io {

/// Reads a block's rows as load steps, in stretch and kPa. Rows are those of its sheet.
class BlockReader {
 public:
  /// `names` are those that may state the mode: its titles, and its sheet's and file's if it has
  /// them to itself.
  BlockReader(Block found, TableSettings stated, std::vector<std::string> names);

  Block block;
  TableSettings settings;
  Columns columns;
  /// For rows that do not name their test. Empty means that they take their mode's name.
  std::string name;

  /// The file, sheet and range.
  [[nodiscard]] std::string place() const;
  /// Refuses a block of which something has yet to be stated.
  void require_stated() const;
  /// Adds to the needs the columns that a fit of these modes, or of all, cannot do without.
  void need_measured_curves(std::span<const mechanics::Mode* const> fitted);

  /// Whether the user's words for the block speak of compression alone.
  [[nodiscard]] bool is_called_compression(std::string_view test) const;

  /// Empty if it is not stated.
  [[nodiscard]] std::string_view sample(std::size_t row) const;
  [[nodiscard]] std::string test(std::size_t row) const;
  [[nodiscard]] const mechanics::Mode& mode(std::size_t row) const;

  /// Whether the row gives any of the stretches, or the shear, that its mode drives.
  [[nodiscard]] bool is_deformed(std::size_t row) const;
  [[nodiscard]] mechanics::Loading loading(std::size_t row) const;
  [[nodiscard]] mechanics::Load load(std::size_t row) const;
  /// The deformation with the stresses that were measured at it.
  [[nodiscard]] mechanics::Reading reading(std::size_t row) const;

  /// What the column's cell holds for this stretch or shear, or for this first Piola stress.
  [[nodiscard]] double amount_cell(const Column& column, const mechanics::Mode& mode, int component,
                                   double amount) const;
  [[nodiscard]] double load_cell(const Column& column, const mechanics::Loading& loading,
                                 int component, double piola) const;

 private:
  void find_modes();
  [[nodiscard]] const mechanics::Mode& row_mode(std::size_t row) const;
  void doubt_decimal_mark();
  void doubt_positions();
  [[noreturn]] void refuse(std::size_t row, const Column& column, std::string_view cause,
                           std::string_view remedy = {}) const;
  [[noreturn]] void refuse_as_number(std::size_t row, const Column& column) const;
  [[nodiscard]] std::string_view label(std::size_t row, std::size_t column,
                                       std::string_view what) const;
  [[nodiscard]] std::optional<double> number(std::size_t row, const Column& column) const;
  [[nodiscard]] std::optional<double> amount(std::size_t row, const mechanics::Mode& mode,
                                             int component) const;
  [[nodiscard]] double kilopascals_in_one(const Column& column, const mechanics::Mode& mode,
                                          int component) const;
  [[nodiscard]] std::optional<double> kilopascals(std::size_t row, const Column& column,
                                                  const mechanics::Mode& mode, int component) const;
  /// First Piola stress.
  [[nodiscard]] std::optional<double> piola(std::size_t row, const mechanics::Loading& loading,
                                            int component) const;

  std::vector<std::string> names_;
  std::vector<const mechanics::Mode*> modes_;  ///< Those of its rows, each once.
};

}  // namespace auricle::io
