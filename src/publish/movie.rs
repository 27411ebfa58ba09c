//! Frames as an MP4: H.264 in the Constrained Baseline profile, which every player and PowerPoint take.

use std::io::{self, Write};

use mp4_atom::*;
use resvg::tiny_skia::Pixmap;
use rusty_h264_common::{NalUnitType, YuvPlanes, nal};
use rusty_h264_encoder::{Encoder, EncoderConfig};
use yuv::{YuvChromaSubsampling, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

use super::clip::FRAMES_A_SECOND;

/// H.264's quantiser, from 0 to 51. This is fine enough for thin lines and letters.
const QUANTISER: u8 = 18;
/// The track's unit of time is this share of a frame.
const TICKS_A_FRAME: u32 = 1000;
/// From this height on, players that ignore what the file says take its colours for BT.709, and below it for BT.601.
const HIGH_DEFINITION: u32 = 720;

pub struct Movie {
    size: [u32; 2],
    encoder: Encoder,
    /// The sequence's and the pictures' parameter sets.
    parameters: [Vec<u8>; 2],
    /// All frames, the length of each, and the numbers from 1 of the key frames.
    data: Vec<u8>,
    lengths: Vec<u32>,
    key_frames: Vec<u32>,
}

impl Movie {
    pub fn new(size: [u32; 2]) -> io::Result<Self> {
        let mut config = EncoderConfig::baseline(size[0] as usize, size[1] as usize);
        (config.qp, config.gop_size, config.framerate) =
            (QUANTISER, 2 * FRAMES_A_SECOND, FRAMES_A_SECOND as f32);
        let encoder = Encoder::new(config).map_err(io::Error::other)?;
        Ok(Self {
            size,
            encoder,
            parameters: Default::default(),
            data: Vec::new(),
            lengths: Vec::new(),
            key_frames: Vec::new(),
        })
    }

    /// The matrix from RGB, and its number in ITU-T H.273.
    fn matrix(&self) -> (YuvStandardMatrix, u16) {
        if self.size[1] >= HIGH_DEFINITION {
            (YuvStandardMatrix::Bt709, 1)
        } else {
            (YuvStandardMatrix::Bt601, 6)
        }
    }

    pub fn add(&mut self, picture: &Pixmap) -> io::Result<()> {
        let [width, height] = self.size;
        let mut planes = YuvPlanarImageMut::alloc(width, height, YuvChromaSubsampling::Yuv420);
        yuv::rgba_to_yuv420(
            &mut planes,
            picture.data(),
            4 * width,
            YuvRange::Limited,
            self.matrix().0,
            Default::default(),
        )
        .map_err(io::Error::other)?;
        let (y, u, v, width) = (
            planes.y_plane.borrow(),
            planes.u_plane.borrow(),
            planes.v_plane.borrow(),
            width as usize,
        );
        let frame = YuvPlanes {
            width,
            height: height as usize,
            y,
            u,
            v,
            stride_y: width,
            stride_c: width / 2,
        };
        let (stream, start) =
            (self.encoder.encode_planes(&frame).map_err(io::Error::other)?, self.data.len());
        // The encoder parts its units by start codes. An MP4 gives the length of each, and keeps the parameter sets apart.
        for unit in nal::split_annex_b(&stream) {
            match NalUnitType::from_id(unit[0] & 0x1f) {
                NalUnitType::Sps => self.parameters[0] = unit.to_vec(),
                NalUnitType::Pps => self.parameters[1] = unit.to_vec(),
                kind => {
                    self.key_frames.extend(
                        (kind == NalUnitType::IdrSlice).then_some(self.lengths.len() as u32 + 1),
                    );
                    self.data.extend((unit.len() as u32).to_be_bytes().iter().chain(unit));
                }
            }
        }
        self.lengths.push((self.data.len() - start) as u32);
        Ok(())
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        let brands = [b"isom", b"avc1", b"mp42"].map(FourCC::new);
        let mut file = Vec::new();
        Ftyp { major_brand: brands[2], minor_version: 0, compatible_brands: brands.into() }
            .encode(&mut file)
            .map_err(io::Error::other)?;
        // The frames follow the eight bytes that begin their box.
        let index = self.index(file.len() as u32 + 8).map_err(io::Error::other)?;
        Mdat { data: std::mem::take(&mut self.data) }
            .encode(&mut file)
            .and_then(|()| index.encode(&mut file))
            .map_err(io::Error::other)?;
        out.write_all(&file)
    }

    /// The box that describes the one track, whose frames lie together from this offset on.
    fn index(&self, offset: u32) -> Result<Moov> {
        let ([width, height], frames) =
            (self.size.map(|side| side as u16), self.lengths.len() as u32);
        let (timescale, duration) =
            (FRAMES_A_SECOND * TICKS_A_FRAME, u64::from(frames * TICKS_A_FRAME));
        // The primaries and the transfer curve of sRGB.
        let colr = Colr::Nclx {
            colour_primaries: 1,
            transfer_characteristics: 13,
            matrix_coefficients: self.matrix().1,
            full_range_flag: false,
        };
        let codec = Avc1 {
            visual: Visual { data_reference_index: 1, width, height, ..Default::default() },
            avcc: Avcc::new(&self.parameters[0], &self.parameters[1])?,
            colr: Some(colr),
            ..Default::default()
        };
        let stbl = Stbl {
            stsd: Stsd { codecs: vec![codec.into()] },
            stts: Stts {
                entries: vec![SttsEntry { sample_count: frames, sample_delta: TICKS_A_FRAME }],
            },
            stss: Some(Stss { entries: self.key_frames.clone() }),
            stsc: Stsc {
                entries: vec![StscEntry {
                    first_chunk: 1,
                    samples_per_chunk: frames,
                    sample_description_index: 1,
                }],
            },
            stsz: Stsz { samples: StszSamples::Different { sizes: self.lengths.clone() } },
            stco: Some(Stco { entries: vec![offset] }),
            ..Default::default()
        };
        let dinf = Dinf { dref: Dref { entries: vec![DrefEntry::Url(Url::default())] } };
        let mdia = Mdia {
            mdhd: Mdhd { timescale, duration, language: "und".into(), ..Default::default() },
            hdlr: Hdlr { handler: FourCC::new(b"vide"), name: String::new() },
            minf: Minf { vmhd: Some(Vmhd::default()), dinf, stbl, ..Default::default() },
        };
        let tkhd = Tkhd {
            track_id: 1,
            duration,
            enabled: true,
            in_movie: true,
            width: width.into(),
            height: height.into(),
            ..Default::default()
        };
        let mvhd =
            Mvhd { timescale, duration, rate: 1.into(), next_track_id: 2, ..Default::default() };
        Ok(Moov {
            mvhd,
            trak: vec![Trak { tkhd, mdia, ..Default::default() }],
            ..Default::default()
        })
    }
}
