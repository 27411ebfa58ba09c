//! A clip of a scene at its own speed, with a plot that runs beside it if one is asked for.

use std::io::{self, Write};

use resvg::tiny_skia::{Pixmap, PixmapPaint, Transform};

use super::animation::Animation;
use super::movie::Movie;
use super::studio::{self, Studio};
use super::{Format, raster};
use crate::lab::chart::Chart;
use crate::model::{Plot, PlotKind, Quantity, ViewSettings};

pub const FRAMES_A_SECOND: u32 = 25;
/// In real seconds.
pub const LONGEST: f64 = 300.0;
/// A plot is lettered as if it were at most so many pixels wide, so that it can be read on a slide.
const PLOT_WIDTH: f32 = 480.0;

#[derive(Clone)]
pub struct Clip {
    pub format: Format,
    size: [u32; 2],
    plot: Option<Plot>,
}

impl Clip {
    /// H.264 needs even sides.
    pub fn new(format: Format, size: [u32; 2], plot: Option<Plot>) -> Self {
        Self {
            format,
            size: size.map(|side| if format == Format::Mp4 { side & !1 } else { side }),
            plot,
        }
    }

    /// A plot takes the right half.
    pub fn size_of_view(&self) -> [u32; 2] {
        [self.size[0] / if self.plot.is_some() { 2 } else { 1 }, self.size[1]]
    }

    /// From the studio's present to a time, or to when `may_go_on` says no. The clip is then whole, but shorter.
    pub async fn write(
        &self,
        studio: &mut Studio,
        end: f64,
        out: &mut dyn Write,
        may_go_on: impl FnMut(f64) -> bool,
    ) -> io::Result<()> {
        if self.format == Format::Mp4 {
            let mut movie = Movie::new(self.size)?;
            self.film(studio, end, may_go_on, |picture| movie.add(picture)).await?;
            movie.finish(out)
        } else {
            let mut animation = Animation::new(self.size, out)?;
            self.film(studio, end, may_go_on, |picture| animation.add(picture)).await?;
            animation.finish()
        }
    }

    async fn film(
        &self,
        studio: &mut Studio,
        end: f64,
        mut may_go_on: impl FnMut(f64) -> bool,
        mut add: impl FnMut(&Pixmap) -> io::Result<()>,
    ) -> io::Result<()> {
        let (start, interval) = (
            studio.time(),
            studio.world.resource::<ViewSettings>().speed / f64::from(FRAMES_A_SECOND),
        );
        for index in 0..=((end - start) / interval - 1e-6).ceil().max(0.0) as u32 {
            let time = end.min(start + f64::from(index) * interval);
            crate::platform::pause().await;
            if studio.play_until(time, &mut may_go_on).await.is_err() {
                break;
            }
            let view = studio::picture(&mut studio.world, Some(time))?;
            match &self.plot {
                Some(plot) => add(&self.beside(view, plot, [start, end], studio)?)?,
                None => add(&view)?,
            }
            if studio.fault.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn beside(
        &self,
        view: Pixmap,
        plot: &Plot,
        times: [f64; 2],
        studio: &mut Studio,
    ) -> io::Result<Pixmap> {
        let mut chart = Chart::of(&mut studio.world, plot);
        // Notes that come and go would make the axes jump.
        chart.notes.clear();
        chart.is_growing = true;
        chart.least_span = (plot.x == Quantity::TIME
            && matches!(plot.kind, PlotKind::Curves | PlotKind::Reading))
        .then_some(times);
        let room = [self.size[0] - view.width(), self.size[1]];
        let scale = room[0] as f32 / PLOT_WIDTH;
        let drawn =
            super::paint_chart(&chart, room.map(|side| (side as f32 / scale) as u32), scale)?;
        let mut frame = raster::blank(self.size, [255; 3])?;
        for (left, part) in [(0, &view), (view.width() as i32, &drawn)] {
            frame.draw_pixmap(
                left,
                0,
                part.as_ref(),
                &PixmapPaint::default(),
                Transform::identity(),
                None,
            );
        }
        Ok(frame)
    }
}
