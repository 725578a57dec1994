//! Reads picture files back into pixels.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::oracle::Cells;

pub type Rgb = [u8; 3];

pub const DARK: Rgb = [0x0d, 0x13, 0x21];
pub const WHITE: Rgb = [255; 3];

#[derive(Clone, PartialEq)]
pub struct Pixels {
    pub width: usize,
    pub height: usize,
    pub colours: Vec<Rgb>,
}

pub fn brightness(colour: Rgb) -> u32 {
    colour.into_iter().map(u32::from).sum()
}

impl Pixels {
    pub fn at(&self, x: usize, y: usize) -> Rgb {
        self.colours[y * self.width + x]
    }

    /// The cells whose middles stand out from the background, if cells are `side` pixels wide and
    /// the picture is scrolled `hidden` pixels right and down.
    pub fn cells(&self, side: usize, hidden: usize, background: Rgb) -> Cells {
        let middles = |end: usize| (0..end).filter(move |at| (at + hidden) % side == side / 2);
        let all = middles(self.height).flat_map(|y| middles(self.width).map(move |x| (x, y)));
        all.filter(|(x, y)| self.at(*x, *y) != background)
            .map(|(x, y)| (((x + hidden) / side) as i64, ((y + hidden) / side) as i64))
            .collect()
    }

    /// A picture of any of the three formats; of a GIF, the first frame.
    pub fn read(path: &Path) -> Self {
        match path.extension().unwrap().to_str().unwrap() {
            "png" => png(path),
            "svg" => svg(&std::fs::read_to_string(path).unwrap()),
            _ => Animation::read(path).frames.remove(0),
        }
    }
}

fn png(path: &Path) -> Pixels {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    assert_eq!(info.color_type, png::ColorType::Rgb);
    Pixels {
        width: info.width as usize,
        height: info.height as usize,
        colours: bytes.as_chunks().0.to_vec(),
    }
}

pub fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split(&format!(" {name}=\"")).nth(1).expect(element).split('"').next().unwrap()
}

/// Understands a background and paths of rectangles, and nothing else.
fn svg(text: &str) -> Pixels {
    let fill = |element: &str| {
        let [_, red, green, blue] =
            u32::from_str_radix(&attribute(element, "fill")[1..], 16).unwrap().to_be_bytes();
        [red, green, blue]
    };
    let [svg, background, paths @ .., "</svg>"] = &text.lines().collect::<Vec<_>>()[..] else {
        panic!("{text}")
    };
    let [width, height] = ["width", "height"].map(|name| attribute(svg, name).parse().unwrap());
    let mut colours = vec![fill(background); width * height];
    for path in paths {
        for outline in attribute(path, "d").split('M').skip(1) {
            let numbers: Vec<i64> = outline
                .trim_end_matches('z')
                .split([' ', 'h', 'v'])
                .map(|n| n.parse().unwrap())
                .collect();
            let [x, y, across, down, back] = numbers[..] else { panic!("{outline}") };
            assert_eq!(back, -across);
            for row in y..y + down {
                colours[row as usize * width..][x as usize..(x + across) as usize].fill(fill(path));
            }
        }
    }
    Pixels { width, height, colours }
}

pub struct Animation {
    /// Each as it appears on the screen.
    pub frames: Vec<Pixels>,
    pub centiseconds: Vec<u16>,
}

impl Animation {
    pub fn read(path: &Path) -> Self {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(File::open(path).unwrap()).unwrap();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let mut screen = Pixels { width, height, colours: vec![[255, 0, 255]; width * height] };
        let mut animation = Self { frames: Vec::new(), centiseconds: Vec::new() };
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (index, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate()
            {
                if alpha > 0 {
                    screen.colours[(top + index / across) * width + left + index % across] =
                        [red, green, blue];
                }
            }
            animation.frames.push(screen.clone());
            animation.centiseconds.push(frame.delay);
        }
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        animation
    }
}
