//! The lines and the symmetries of a grid.

use uttt_core::{Cell, Game, Grid, Player};

use crate::rng::splitmix64;

/// A run of K cells, which is one way to win.
#[derive(Clone, Copy)]
pub(super) struct Window {
    start: Cell,
    step: (i8, i8),
}

pub(super) struct Geometry {
    pub(super) width: u8,
    pub(super) height: u8,
    pub(super) k: u8,
    pub(super) windows: Vec<Window>,
    /// For each cell, the windows that hold it.
    windows_through: Vec<Vec<u16>>,
}

impl Geometry {
    pub(super) fn new(game: &Grid) -> Self {
        let width = game.variant().width();
        let height = game.variant().height();
        let windows_through = vec![Vec::new(); usize::from(width) * usize::from(height)];
        let mut geometry = Self { width, height, k: game.k(), windows: Vec::new(), windows_through };
        for start in geometry.all_cells() {
            for step in [(1, 0), (0, 1), (1, 1), (-1, 1)] {
                let window = Window { start, step };
                if geometry.cells(window).all(|cell| cell.x < width && cell.y < height) {
                    for cell in geometry.cells(window) {
                        let index = geometry.index(cell);
                        geometry.windows_through[index].push(geometry.windows.len() as u16);
                    }
                    geometry.windows.push(window);
                }
            }
        }
        geometry
    }

    pub(super) fn area(&self) -> usize {
        self.windows_through.len()
    }

    pub(super) fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    pub(super) fn cells(
        &self,
        Window { start, step: (dx, dy) }: Window,
    ) -> impl Iterator<Item = Cell> + use<> {
        (0..self.k as i8)
            .map(move |i| Cell::new(start.x.wrapping_add_signed(i * dx), start.y.wrapping_add_signed(i * dy)))
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    #[inline]
    pub(super) fn windows_through(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.windows_through[self.index(cell)].iter().map(|&window| window.into())
    }

    /// The key of the empty board.
    pub(super) fn key(&self) -> u64 {
        splitmix64(u64::from_le_bytes([0, 0, 0, self.width, self.height, self.k, 0, 0]))
    }

    /// The key of a mark in each of the board's eight images, itself first.
    #[inline]
    pub(super) fn mark_keys(&self, player: Player, cell: Cell) -> [u64; 8] {
        std::array::from_fn(|image| {
            let Cell { x, y } = cell.mirrored(self.width, self.height, image);
            splitmix64(u64::from_le_bytes([x, y, player.number(), 0, 0, 0, 0, 0]))
        })
    }
}
