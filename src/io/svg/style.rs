//! Colours and symbols.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(u32);

impl Colour {
    pub fn mix(self, other: Self, share: f64) -> Self {
        let [own, other] = [self, other].map(|colour| colour.0.to_be_bytes().map(f64::from));
        Self(u32::from_be_bytes([0, 1, 2, 3].map(|i| (own[i] + (other[i] - own[i]) * share).round() as u8)))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

pub(super) const NIGHT: Colour = Colour(0x1b_20_30);
pub(super) const INK: Colour = Colour(0xe9_e7_df);
pub(super) const FAINT: Colour = Colour(0x7d_86_a3);
pub(super) const PATH: Colour = Colour(0xa9_ae_c0);
pub(super) const GROUND: Colour = Colour(0xa3_b0_8c);
pub(super) const WALL: Colour = Colour(0x3a_3f_52);
pub(super) const THIN_WALL: Colour = Colour(0x45_3b_4f);
pub(super) const RIVER: Colour = Colour(0x3f_86_d6);
pub(super) const DOOR: Colour = Colour(0x9a_62_2e);
pub(super) const ROUTE: Colour = Colour(0xff_cb_47);
pub(super) const JUMP: Colour = Colour(0xc0_9b_ff);
pub(super) const VALUE: Colour = Colour(0x8f_e3_ff);
pub(super) const HAZARD: Colour = Colour(0xff_8a_3d);
pub(super) const FAVOUR: Colour = Colour(0x6f_f0_d0);
pub(super) const COIN: Colour = Colour(0xff_d9_8a);
const STAGE: Colour = Colour(0xe8_55_6a);
const CLEARED: Colour = Colour(0x54_b8_7c);

/// The colour that a terrain's name suggests, or else one by its place in the map's list.
pub(super) fn terrain(name: &str, index: u32) -> Colour {
    const SUGGESTED: [(&str, u32); 12] = [
        ("sea ocean deep", 0x2d_55_86),
        ("water river lake shallow ford", 0x55_93_c9),
        ("forest wood tree jungle", 0x4c_7d_50),
        ("swamp marsh bog", 0x66_80_78),
        ("mud dirt rubble", 0x96_71_4f),
        ("road path rail street bridge", 0xd9_cf_bc),
        ("sand desert beach", 0xdc_c4_86),
        ("hill", 0xa8_8f_60),
        ("mountain rock stone", 0x7d_74_70),
        ("cave", 0x62_57_6e),
        ("snow ice", 0xe0_ec_f4),
        ("lava fire", 0xd0_53_30),
    ];
    const OTHERS: [u32; 6] = [0xb0_7a_a8, 0x5f_a8_a0, 0xc9_8f_6a, 0x7f_86_c9, 0xa8_a8_48, 0xc9_7a_88];
    let name = name.to_lowercase();
    let suggested = SUGGESTED.iter().find(|(words, _)| words.split(' ').any(|word| name.contains(word)));
    Colour(suggested.map_or(OTHERS[index as usize % OTHERS.len()], |&(_, colour)| colour))
}

/// A symbol, about 10 pixels in radius at full size. An arrow points to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Glyph {
    Place,
    Junction,
    Tagged,
    Up,
    Down,
    Stage,
    Cleared,
    Hazard,
    Favoured,
    Blocked,
    Locked,
    Open,
    Toll,
    Arrow,
    Start,
    Goal,
    Valued,
    Stop,
}

/// A path, its fill, and its stroke with a width.
pub(super) type Stroke = (&'static str, Option<Colour>, Colour, f64);

const DISC: &str = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0";
const RING: &str = "M-14 0a14 14 0 1 0 28 0a14 14 0 1 0-28 0";

impl Glyph {
    /// What the key calls it; empty if it needs no telling.
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Place | Self::Junction | Self::Start | Self::Goal | Self::Valued => "",
            Self::Tagged => "tagged",
            Self::Up => "stairs up",
            Self::Down => "stairs down",
            Self::Stage => "uncleared",
            Self::Cleared => "cleared",
            Self::Hazard => "hazard",
            Self::Favoured => "favoured",
            Self::Blocked => "blocked",
            Self::Locked => "closed gate",
            Self::Open => "open gate",
            Self::Toll => "toll",
            Self::Stop => "end of a turn",
            Self::Arrow => "one way",
        }
    }

    pub const fn strokes(self) -> &'static [Stroke] {
        const STAR: &str = "M0-14 4.4-6 13.3-4.3 7.1 2.3 8.2 11.3 0 7.5-8.2 11.3-7.1 2.3-13.3-4.3-4.4-6z";
        const CROSS: &str = "M-7-7 7 7M-7 7 7-7";
        const LOCK: &str = "M-8-2H8V10H-8z";
        const SHUT: &str = "M-4-1v-4a4 4 0 0 1 8 0v4";
        const AJAR: &str = "M3-1v-5a4 4 0 0 1 8 0v1";
        const KEYHOLE: Stroke = ("M0 3v2", None, NIGHT, 2.4);
        match self {
            Self::Place => &[("M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0", Some(INK), NIGHT, 2.5)],
            Self::Junction => &[("M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", Some(PATH), NIGHT, 2.0)],
            Self::Tagged => &[("M-6 7V-1L0-7 6-1V7z", Some(INK), NIGHT, 1.5)],
            Self::Up => &[("M-10 10V3H-3V-3H3V-10H10V10z", Some(INK), NIGHT, 2.0)],
            Self::Down => &[("M10 10V3H3V-3H-3V-10H-10V10z", Some(NIGHT), INK, 1.5)],
            Self::Stage => &[(DISC, Some(STAGE), NIGHT, 2.5), ("M0 0h.1", None, NIGHT, 6.0)],
            Self::Cleared => &[(DISC, Some(CLEARED), NIGHT, 2.5), ("M-4.5 .5-1.5 3.5 4.5-3", None, NIGHT, 2.5)],
            Self::Hazard => {
                &[("M0-11 11.5 9H-11.5z", Some(HAZARD), NIGHT, 2.0), ("M0-3V1.5M0 5.5v.1", None, NIGHT, 2.5)]
            }
            Self::Favoured => &[(STAR, Some(FAVOUR), NIGHT, 2.0)],
            Self::Blocked => &[(CROSS, None, NIGHT, 7.5), (CROSS, None, STAGE, 4.0)],
            Self::Locked => {
                &[(SHUT, None, NIGHT, 6.0), (LOCK, Some(PATH), NIGHT, 2.0), (SHUT, None, PATH, 2.4), KEYHOLE]
            }
            Self::Open => {
                &[(AJAR, None, NIGHT, 6.0), (LOCK, Some(CLEARED), NIGHT, 2.0), (AJAR, None, CLEARED, 2.4), KEYHOLE]
            }
            Self::Toll => {
                &[(DISC, Some(COIN), NIGHT, 2.5), ("M3.5-3.5a4.5 4.5 0 1 0 0 7M0-7.5v2M0 5.5v2", None, NIGHT, 2.0)]
            }
            Self::Stop => &[(DISC, Some(ROUTE), NIGHT, 2.5)],
            Self::Arrow => &[("M10 0-7-9-3 0-7 9z", Some(INK), NIGHT, 2.0)],
            Self::Start => &[(RING, Some(NIGHT), NIGHT, 5.0), (RING, None, ROUTE, 3.0)],
            Self::Goal => &[(RING, Some(ROUTE), NIGHT, 2.0), ("M0 0h.1", None, NIGHT, 9.0)],
            Self::Valued => &[(RING, Some(VALUE), NIGHT, 1.0)],
        }
    }
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pen {
    Dotted(Colour),
    Dashed(Colour),
    Solid(Colour),
}
