//! Frames as a GIF, which has 256 colours for each.
//!
//! The usual quantisers are made for photographs, and blend a small mark into its surroundings. A drawing has few flat
//! colours and many in-between ones at their edges, so this palette holds colours of the picture itself.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use resvg::tiny_skia::Pixmap;

use super::clip::FRAMES_A_SECOND;
use crate::model::Rgb;

const COLORS: usize = 256;
/// So many are the commonest. Each of the rest is the one that the palette so far misses most.
const COMMONEST: usize = 96;

pub struct Animation<'a>(gif::Encoder<&'a mut dyn Write>);

impl<'a> Animation<'a> {
    pub fn new([width, height]: [u32; 2], out: &'a mut dyn Write) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(encoder))
    }

    pub fn add(&mut self, picture: &Pixmap) -> io::Result<()> {
        let runs = picture
            .pixels()
            .chunk_by(|a, b| a == b)
            .map(|run| ([run[0].red(), run[0].green(), run[0].blue()], run.len()));
        let mut counts: HashMap<Rgb, usize> = HashMap::new();
        runs.clone().for_each(|(color, length)| *counts.entry(color).or_default() += length);
        let (palette, indices) = palette(counts);
        let pixels: Vec<u8> =
            runs.flat_map(|(color, length)| std::iter::repeat_n(indices[&color], length)).collect();
        let mut frame = gif::Frame::from_palette_pixels(
            picture.width() as u16,
            picture.height() as u16,
            pixels,
            palette.concat(),
            None,
        );
        // A GIF counts in hundredths of a second.
        frame.delay = (100 / FRAMES_A_SECOND) as u16;
        self.0.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// From the pixels of each colour, the palette, and the place in it that is nearest to each.
fn palette(counts: HashMap<Rgb, usize>) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut colors: Vec<(Rgb, usize)> = counts.into_iter().collect();
    colors.sort_by_key(|&(color, count)| (Reverse(count), color));
    // For each colour, the square of its distance from the palette, and the entry that it is nearest to.
    let (mut palette, mut nearest) = (Vec::new(), vec![(usize::MAX, 0); colors.len()]);
    for entry in 0..COLORS.min(colors.len()) {
        let most_missed = || {
            (0..colors.len())
                .max_by_key(|&index| nearest[index].0 * colors[index].1)
                .unwrap_or_default()
        };
        let chosen = colors[if entry < COMMONEST { entry } else { most_missed() }].0;
        for ((color, _), nearest) in colors.iter().zip(&mut nearest) {
            let distance =
                color.iter().zip(chosen).map(|(a, b)| usize::from(a.abs_diff(b)).pow(2)).sum();
            *nearest = (distance, entry as u8).min(*nearest);
        }
        palette.push(chosen);
    }
    (palette, colors.iter().zip(nearest).map(|(color, nearest)| (color.0, nearest.1)).collect())
}
