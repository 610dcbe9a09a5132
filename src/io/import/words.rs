//! What the names that designers give to layers, classes and fields usually mean.

/// The words of a name in lower case, whether it is `Collision Layer`, `collision_2` or `collisionLayer`.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut last = ' ';
    for symbol in name.chars().take(200) {
        if !symbol.is_alphabetic() || symbol.is_uppercase() && last.is_lowercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| symbol.is_alphabetic()) {
            word.extend(symbol.to_lowercase());
        }
        last = symbol;
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether a name has one of these words, or the plural of one.
fn holds(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_among(word, list) || word.strip_suffix('s').is_some_and(|one| is_among(one, list)))
}

fn ends_in(name: &str, list: &str) -> bool {
    words(name).last().is_some_and(|word| is_among(word, list))
}

pub(crate) fn says_nodes(layer: &str) -> bool {
    ends_in(layer, "node nodes stages levels places")
}

pub(crate) fn says_links(layer: &str) -> bool {
    ends_in(layer, "link links path paths road roads routes")
}

const SOLID: &str = "collision collider collide collidable obstacle solid blocked blocker blocking barrier impassable \
                     unwalkable";

/// Whether a name has a word for walls, even as "Back walls" does.
pub(crate) fn mentions_walls(name: &str) -> bool {
    holds(name, SOLID) || holds(name, "wall")
}

pub(crate) fn says_walls(name: &str) -> bool {
    let scenery = "back background bg top shadow deco decor decoration detail above over overlay behind floor ground";
    (holds(name, SOLID) || holds(name, "wall") && !holds(name, scenery)) && !holds(name, "no non not")
}

/// Whether a name is nothing but a word for walls, as "Wall 3" is and "Wall torch" is not.
pub(crate) fn says_only_walls(name: &str) -> bool {
    words(name).len() == 1 && says_walls(name)
}

pub(crate) fn says_bridge(name: &str) -> bool {
    ends_in(name, "bridge bridges") && !mentions_walls(name)
}

/// Whether an `IntGrid` value is what is walked on, so that cells without it are not.
pub(crate) fn says_floor(value: &str) -> bool {
    holds(value, "floor walkable passable") && !holds(value, "no non not")
}

/// Whether an `IntGrid` value is open, even on a layer of walls.
pub(crate) fn says_open(value: &str) -> bool {
    (says_floor(value) || holds(value, "ladder stair door path road bridge")) && !says_walls(value)
}

/// Whether an entity sounds as if it should stop a traveller.
pub(crate) fn says_barrier(class: &str) -> bool {
    mentions_walls(class) || holds(class, "door gate lock locked")
}

pub(crate) fn says_start(name: &str) -> bool {
    is_among(&words(name).concat(), "start player hero playerstart playerspawn startpoint")
}

pub(crate) fn says_goal(name: &str) -> bool {
    name.eq_ignore_ascii_case("goal")
}

/// Whether a reference, or the entity that has it, is a teleport.
pub(crate) fn says_jump(name: &str) -> bool {
    holds(name, "teleport teleporter portal warp pipe destination")
}

/// Whether a reference or a list of points is a way to walk, as against a switch's target or a patrol.
pub(crate) fn says_way(field: &str) -> bool {
    holds(field, "link path road route exit stair next connection neighbour neighbor") && !holds(field, "patrol")
        || words(field) == ["to"]
}
