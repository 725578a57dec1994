//! A plot as an SVG file.

use std::io::{self, Write};

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::PlotAxis;
use super::chart::{Chart, Plot};
use crate::colour::Colour;
use crate::render::theme::Theme;

/// plotters rounds to whole units, so the plot is drawn this many times as large as it is shown.
const FINENESS: u32 = 4;
const WIDTH: u32 = 900;
const HEIGHT: u32 = 500;

/// plotters takes ticks of our own only on whole-number axes, so places are scaled to this.
const AXIS_LENGTH: i32 = 1 << 20;

impl Plot {
    pub(crate) fn write_svg(&self, theme: &Theme, output: &mut dyn Write) -> io::Result<()> {
        let mut svg = String::new();
        let (width, height) = (WIDTH * FINENESS, HEIGHT * FINENESS);
        let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        self.paint(page, theme).map_err(io::Error::other)?;
        let size = |width, height| format!(r#"<svg width="{width}" height="{height}""#);
        output.write_all(svg.replacen(&size(width, height), &size(WIDTH, HEIGHT), 1).as_bytes())
    }

    fn paint(
        &self,
        page: DrawingArea<SVGBackend, Shift>,
        theme: &Theme,
    ) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let Chart { across, up, points } = self.chart(8, 6);
        let paint = |colour: Colour| RGBColor(colour.red, colour.green, colour.blue);
        let font =
            |size: u32, colour| ("sans-serif", size * FINENESS).into_font().color(&paint(colour));
        let range = |axis: &PlotAxis| {
            (0..AXIS_LENGTH)
                .with_key_points(axis.ticks.iter().map(|(place, _)| scaled(*place)).collect())
        };
        let label = |axis: &PlotAxis, at: i32| {
            let tick = axis.ticks.iter().find(|(place, _)| scaled(*place) == at);
            tick.map(|(_, label)| label.clone()).unwrap_or_default()
        };

        page.fill(&paint(theme.background))?;
        page.draw_text(
            &self.title,
            &font(21, theme.text),
            (24 * FINENESS as i32, 20 * FINENESS as i32),
        )?;
        let mut chart = ChartBuilder::on(&page)
            .margin(18 * FINENESS)
            .margin_top(60 * FINENESS)
            .margin_right(40 * FINENESS)
            .x_label_area_size(48 * FINENESS)
            .y_label_area_size(80 * FINENESS)
            .build_cartesian_2d(range(&across), range(&up))?;
        chart
            .configure_mesh()
            .bold_line_style(paint(theme.grid).stroke_width(FINENESS))
            .axis_style(paint(theme.faint).stroke_width(FINENESS))
            .set_all_tick_mark_size(5 * FINENESS)
            .label_style(font(16, theme.faint))
            .x_label_formatter(&|at| label(&across, *at))
            .y_label_formatter(&|at| label(&up, *at))
            .x_desc("generation")
            .y_desc("population")
            .draw()?;
        let curve = points.iter().map(|(x, y)| (scaled(*x), scaled(*y)));
        chart.draw_series(LineSeries::new(
            curve,
            paint(theme.accent).stroke_width(FINENESS * 3 / 2),
        ))?;
        page.present()
    }
}

fn scaled(place: f64) -> i32 {
    (place * f64::from(AXIS_LENGTH)).round() as i32
}
