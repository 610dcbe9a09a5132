//! The battle, played without a window.

use super::*;

/// Blue's first soldier, on the road west of the pass.
const SOLDIER: usize = 0;

fn click(battle: &mut Battle, cell: (i32, i32)) -> Result<()> {
    battle.click(battle.map.cell(cell)?)?;
    while battle.phase != Phase::Choosing {
        battle.update(0.1)?;
    }
    Ok(())
}

#[test]
fn a_zone_of_control_ends_the_move_but_allows_the_attack() -> Result<()> {
    let mut battle = Battle::new()?;
    click(&mut battle, (6, 8))?;
    click(&mut battle, (10, 8))?;
    assert_eq!(battle.units[SOLDIER].moves, Some(0.0));
    click(&mut battle, (10, 7))?;
    assert_eq!((battle.units[SOLDIER].moves, battle.units[4].health), (None, 5));
    Ok(())
}

#[test]
fn an_attack_is_made_from_the_cheapest_free_hex() -> Result<()> {
    let mut battle = Battle::new()?;
    click(&mut battle, (6, 8))?;
    click(&mut battle, (10, 7))?;
    assert_eq!(battle.units[SOLDIER].walker.node(), battle.map.cell((10, 8))?);
    // The rider can neither stop on the soldier's hex nor pass it.
    click(&mut battle, (3, 8))?;
    assert!(battle.order_for(battle.map.cell((10, 8))?)?.is_none());
    assert!(battle.order_for(battle.map.cell((11, 8))?)?.is_none_or(|order| order.route.stops().len() > 1));
    Ok(())
}

#[test]
fn a_click_on_a_far_hex_makes_the_first_move_of_the_march() -> Result<()> {
    let mut battle = Battle::new()?;
    click(&mut battle, (6, 8))?;
    let march = battle.order_for(battle.map.cell((14, 5))?)?.unwrap().route;
    assert!(march.stops().len() > 1);
    click(&mut battle, (14, 5))?;
    assert_eq!(battle.units[SOLDIER].walker.node(), march.nodes()[march.stops()[0]]);
    Ok(())
}

#[test]
fn a_bridge_spares_the_cost_of_wading() -> Result<()> {
    let map = Battle::new()?.map;
    let rules = Rules::new();
    let costs = map.query(&rules).steps(map.cell((7, 8))?)?;
    let cost_to = |cell| costs.clone().find(|step| Ok(step.to) == map.cell(cell)).map(|step| step.cost);
    assert_eq!([cost_to((6, 8)), cost_to((6, 7)), cost_to((7, 7))], [Some(0.5), Some(3.0), Some(1.0)]);
    Ok(())
}

#[test]
fn the_computer_plays_both_sides_to_an_end_with_one_unit_to_a_hex() -> Result<()> {
    let mut battle = Battle::new()?;
    for _ in 0..10_000 {
        if battle.awaits_player() {
            battle.computer_go()?;
        }
        battle.update(0.1)?;
        if battle.phase == Phase::Choosing {
            assert!(battle.units.iter().enumerate().all(|(at, unit)| battle.unit_on(unit.walker.node()) == Some(at)));
        }
    }
    assert!(battle.winner().is_some());
    Ok(())
}
