//! The least that a game in any engine does: `cargo run --example minimal_game`.

use downhill::{Map, Rules, Walker};
use macroquad::prelude::*;

const ZOOM: f32 = 20.0;

#[macroquad::main("The graveyard")]
async fn main() -> downhill::Result<()> {
    let (map, rules) = (Map::from_ron(include_str!("../data/graveyard.ron"))?, Rules::new());
    let mut hero = Walker::new(&map, map.id("gate")?, 4)?;
    let on_screen = |pos: downhill::Pos| Vec2::from_array(pos.into()) * ZOOM + ZOOM;
    loop {
        let query = map.query(&rules);
        let pointer = (Vec2::from(mouse_position()) - ZOOM) / ZOOM;
        if is_mouse_button_pressed(MouseButton::Left)
            && let Some(stage) = query.pick(pointer.to_array(), 1)
            && let Err(error) = hero.travel_to(query, stage)
        {
            println!("{error}");
        }
        for event in hero.advance(query, get_frame_time())? {
            println!("{event:?}");
        }
        for stage in map.nodes().map(|node| on_screen(node.pos())) {
            draw_circle(stage.x, stage.y, 6.0, GRAY);
        }
        draw_circle(on_screen(hero.pos()).x, on_screen(hero.pos()).y, 9.0, GOLD);
        next_frame().await;
    }
}
