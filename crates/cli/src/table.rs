//! Tables for the terminal.

use comfy_table::{CellAlignment, Row, Table, presets::NOTHING};

/// The lines of a table with no borders: the titles, and then each row. The first `figures` columns are aligned to
/// the right, and the rest to the left.
pub fn lines(titles: &[&str], figures: usize, rows: impl IntoIterator<Item: Into<Row>>) -> Vec<String> {
    let mut table = Table::new();
    table.load_preset(NOTHING).set_header(titles).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < figures { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.lines().map(|line| line.trim_end().to_owned()).collect()
}

/// As [`lines`], in one text.
pub fn text(titles: &[&str], figures: usize, rows: impl IntoIterator<Item: Into<Row>>) -> String {
    lines(titles, figures, rows).join("\n")
}
