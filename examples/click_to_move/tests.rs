//! The colony, played without a window.

use super::*;
use std::collections::HashSet;

const FRAME: f32 = 1.0 / 30.0;
const BEAST: usize = 6;

/// Lets time pass until nobody walks or works, but for those who are stuck.
fn settle(colony: &mut Colony) -> Result<()> {
    for _ in 0..30 * 120 {
        colony.update(FRAME)?;
        let is_busy = |me: usize| colony.member(me).is_moving() || colony.units[me].job.is_some();
        if (0..colony.units.len()).all(|me| !is_busy(me) || colony.member(me).is_stuck()) {
            return Ok(());
        }
    }
    panic!("someone is still busy after two minutes");
}

#[test]
fn all_dwarves_go_down_to_the_cellar_and_stand_around_one_tile() -> Result<()> {
    let mut colony = Colony::new()?;
    let vault = colony.map.id("vault")?;
    colony.press(KeyCode::A)?;
    colony.click(vault)?;
    settle(&mut colony)?;
    for me in 0..BEAST {
        assert!(colony.map.route(colony.member(me).node(), vault)?.cost() <= 2.0);
    }
    Ok(())
}

#[test]
fn a_dwarf_takes_the_gap_in_the_fence_and_the_beast_does_not_fit() -> Result<()> {
    let mut colony = Colony::new()?;
    let (west, east) = (colony.map.cell((13, 4))?, colony.map.cell((16, 1))?);
    colony.click(east)?;
    settle(&mut colony)?;
    assert_eq!(colony.member(0).node(), east);

    colony.click(colony.map.cell((19, 5))?)?;
    assert_eq!(colony.selected(), [BEAST]);
    colony.click(west)?;
    settle(&mut colony)?;
    assert_ne!(colony.member(BEAST).node(), west);
    assert_eq!(colony.news, "The beast is too large to get there.");
    Ok(())
}

#[test]
fn a_click_on_a_wall_leads_beside_it_and_a_locked_door_says_so() -> Result<()> {
    let mut colony = Colony::new()?;
    colony.click(colony.map.cell((7, 2))?)?;
    settle(&mut colony)?;
    assert_eq!((colony.member(0).node(), &*colony.news), (colony.map.cell((7, 3))?, "Brokk is stopped by a wall."));
    // The cistern is nearer this tile in a straight line than the door is.
    colony.click(colony.map.cell((25, 4))?)?;
    colony.update(0.1)?;
    colony.toggle_lock()?;
    settle(&mut colony)?;
    let outside = colony.map.cell((20, 3))?;
    assert_eq!((colony.member(0).node(), &*colony.news), (outside, "Brokk is stopped by a locked door."));
    Ok(())
}

#[test]
fn a_dwarf_builds_a_wall_and_mines_it_again() -> Result<()> {
    let mut colony = Colony::new()?;
    let neck = colony.map.cell((7, 3))?;
    for (key, is_wall) in [(KeyCode::Key3, true), (KeyCode::Key2, false)] {
        colony.press(key)?;
        colony.click(neck)?;
        settle(&mut colony)?;
        assert_eq!(colony.map.node(neck)?.is_wall(), is_wall);
    }
    Ok(())
}

#[test]
fn any_play_comes_to_rest_with_each_unit_on_open_ground_of_its_own() -> Result<()> {
    use KeyCode::{A, F, Key1, Key2, Key3, Key4, L};
    for seed in 0..20 {
        let (mut colony, mut rng) = (Colony::new()?, fastrand::Rng::with_seed(seed));
        for _ in 0..60 {
            let one = rng.usize(..colony.units.len());
            colony.select(|index| index == one);
            colony.press([A, A, F, Key1, Key1, Key1, Key2, Key3, Key4, L][rng.usize(..10)])?;
            let near = colony.map.node(colony.member(rng.usize(..=BEAST)).node())?.cell().unwrap();
            let reach = [1, 3, 20][rng.usize(..3)];
            let cell = (near.0 + rng.i32(-reach..=reach), near.1 + rng.i32(-reach..=reach));
            colony.click(colony.map.floor(colony.floor)?.cell((cell.0.clamp(0, 27), cell.1.clamp(0, 15)))?)?;
            (0..rng.u32(..45)).try_for_each(|_| colony.update(FRAME))?;
        }
        settle(&mut colony)?;
        let mut taken = HashSet::new();
        for member in colony.crowd.members().filter(|member| !member.is_squeezing()) {
            for tile in colony.map.query(member.rules()).footprint(member.node())? {
                assert!(!colony.map.node(tile)?.is_wall() && taken.insert(tile), "seed {seed}");
            }
        }
    }
    Ok(())
}
