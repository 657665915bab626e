//! A file's whole take, with its segments to drag, rename, add and remove.

use godot::classes::control::{CursorShape, FocusMode};
use godot::classes::{Control, IControl, InputEvent, InputEventMouseButton, InputEventMouseMotion, LineEdit};
use godot::global::MouseButton;
use godot::prelude::*;
use understudy_motion::Segment;

use crate::editor::ui::{named, on, scaled};

/// Pixels from an end within which a drag takes that end alone, and which make a drag more than a click.
const HANDLE: f32 = 5.0;
/// Seconds.
const SHORTEST: f32 = 0.1;

#[derive(GodotClass)]
#[class(base = Control, tool, no_init, internal)]
pub(super) struct UnderstudySegmentStrip {
    base: Base<Control>,
    pub segments: Vec<Segment>,
    /// The take's seconds.
    length: f32,
    cursor: f32,
    drag: Option<Drag>,
    name_field: Gd<LineEdit>,
    renaming: Option<usize>,
}

struct Drag {
    /// None for one that the drag is to make.
    segment: Option<usize>,
    /// Whether it moves the start, and the end.
    moves: [bool; 2],
    /// Where it began, in pixels, and the segment's seconds then.
    from: f32,
    before: [f32; 2],
    is_under_way: bool,
}

#[godot_api]
impl UnderstudySegmentStrip {
    /// The user has changed its segments.
    #[signal]
    fn edited();

    #[signal]
    fn picked(segment: i64);

    pub(super) fn create() -> Gd<Self> {
        let help = "The whole take. Drag to add a segment, or to move one or its ends. A double click renames, and a right click removes";
        let mut name_field = named("Segment name", "", LineEdit::new_alloc());
        name_field.hide();
        let strip = |base| Self {
            base,
            segments: Vec::new(),
            length: 1.0,
            cursor: 0.0,
            drag: None,
            name_field: name_field.clone(),
            renaming: None,
        };
        let mut this = named("Segments", help, Gd::from_init_fn(strip));
        this.set_custom_minimum_size(Vector2::new(0.0, scaled(28.0)));
        this.set_focus_mode(FocusMode::CLICK);
        this.add_child(&name_field);
        on(&name_field, "editing_toggled", &this, |strip, is_editing| {
            _ = (!is_editing.booleanize()).then(|| strip.finish_renaming())
        });
        this
    }

    /// What the user is in the middle of stays.
    pub(super) fn show(&mut self, segments: Vec<Segment>, length: f32) {
        if self.drag.is_none() && self.renaming.is_none() {
            (self.segments, self.length) = (segments, length.max(SHORTEST));
            self.base_mut().queue_redraw();
        }
    }

    pub(super) fn set_cursor(&mut self, seconds: f32) {
        self.cursor = seconds;
        self.base_mut().queue_redraw();
    }

    fn pixels_a_second(&self) -> f32 {
        self.base().get_size().x / self.length
    }

    fn block(&self, segment: &Segment) -> Rect2 {
        let [start, end] =
            [segment.start, segment.end.min(self.length)].map(|seconds| seconds * self.pixels_a_second());
        Rect2::new(Vector2::new(start, 0.0), Vector2::new(end - start, self.base().get_size().y))
    }

    /// The drag that would begin at `x`.
    fn grab(&self, x: f32) -> Drag {
        let is_under =
            |segment: &Segment| self.block(segment).grow(scaled(HANDLE)).contains_point(Vector2::new(x, 1.0));
        let (segment, seconds) = (self.segments.iter().rposition(is_under), x / self.pixels_a_second());
        let before =
            segment.map_or([seconds; 2], |at| [self.segments[at].start, self.segments[at].end.min(self.length)]);
        let moves = match before.map(|end| (end * self.pixels_a_second() - x).abs() <= scaled(HANDLE)) {
            [_, true] => [false, true],
            [true, false] => [true, false],
            [false, false] => [true; 2],
        };
        Drag { segment, moves, from: x, before, is_under_way: false }
    }

    fn drag_to(&mut self, x: f32) {
        let (scale, length) = (self.pixels_a_second(), self.length);
        let Some(drag) = self.drag.as_mut().filter(|drag| drag.is_under_way || (x - drag.from).abs() > scaled(HANDLE))
        else {
            return;
        };
        let (shift, [start, end]) = ((x - drag.from) / scale, drag.before);
        let at = *drag.segment.get_or_insert_with(|| {
            let is_free = |name: &String| self.segments.iter().all(|other| other.name != *name);
            let name = (1..).map(|number| format!("Move_{number}")).find(is_free).unwrap_or_default();
            self.segments.push(Segment { name, ..Segment::default() });
            self.segments.len() - 1
        });
        let ends = match drag.moves {
            [true, true] => [start, end].map(|it| it + shift.max(-start).min(length - end)),
            [true, false] => [start + shift, end],
            _ => [start, end + shift],
        };
        let [one, other] = ends.map(|seconds| (seconds.clamp(0.0, length) * 100.0).round() / 100.0);
        let start = one.min(other).min(length - SHORTEST);
        (self.segments[at].start, self.segments[at].end, drag.is_under_way) =
            (start, one.max(other).max(start + SHORTEST), true);
    }

    fn start_renaming(&mut self, at: usize) {
        let (block, mut field) = (self.block(&self.segments[at]), self.name_field.clone());
        let width = block.size.x.max(scaled(140.0));
        field.set_position(Vector2::new(block.position.x.min(self.base().get_size().x - width), 0.0));
        field.set_size(Vector2::new(width, block.size.y));
        field.set_text(&self.segments[at].name);
        field.show();
        field.select_all();
        field.call_deferred("edit", &[]);
        self.renaming = Some(at);
    }

    fn finish_renaming(&mut self) {
        let (Some(at), name) = (self.renaming.take(), self.name_field.get_text().strip_edges().to_string()) else {
            return;
        };
        self.name_field.hide();
        if name.contains(char::is_alphanumeric) && self.segments.iter().all(|other| other.name != name) {
            self.segments[at].name = name;
            self.signals().edited().emit();
        }
    }

    fn press(&mut self, click: &Gd<InputEventMouseButton>) {
        let drag = self.grab(click.get_position().x);
        match (click.get_button_index(), drag.segment.filter(|_| self.renaming.is_none())) {
            (MouseButton::RIGHT, Some(at)) if self.drag.is_none() => {
                self.segments.remove(at);
                self.signals().edited().emit();
            }
            (MouseButton::LEFT, Some(at)) if click.is_double_click() => self.start_renaming(at),
            (MouseButton::LEFT, _) => self.drag = Some(drag),
            _ => {}
        }
    }
}

#[godot_api]
impl IControl for UnderstudySegmentStrip {
    fn draw(&mut self) {
        let (mut canvas, size) = (self.base().clone(), self.base().get_size());
        let colour = |name: &str| self.base().get_theme_color_ex(name).theme_type("Editor").done();
        canvas.draw_rect(Rect2::new(Vector2::ZERO, size), colour("dark_color_2"));
        let Some(font) = canvas.get_theme_default_font() else { return };
        let font_size = canvas.get_theme_default_font_size();
        let hint =
            Segment { name: "Drag here to cut a clip from the take".into(), end: self.length, ..Segment::default() };
        for segment in self.segments.iter().chain(self.segments.is_empty().then_some(&hint)) {
            let (block, is_hint) = (self.block(segment), self.segments.is_empty());
            canvas.draw_rect(block.grow(-1.0), colour("accent_color").with_alpha(if is_hint { 0.0 } else { 0.35 }));
            let at = block.position + Vector2::new(scaled(4.0), (size.y + 0.7 * font_size as f32) / 2.0);
            let text = canvas.draw_string_ex(&font, at, &segment.name).width((block.size.x - scaled(6.0)).max(1.0));
            text.font_size(font_size)
                .modulate(colour(if is_hint { "font_disabled_color" } else { "font_color" }))
                .done();
        }
        let x = self.cursor * self.pixels_a_second();
        canvas.draw_line(Vector2::new(x, 0.0), Vector2::new(x, size.y), colour("font_color"));
    }

    fn gui_input(&mut self, event: Gd<InputEvent>) {
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            let grab = self.grab(motion.get_position().x);
            let is_at_an_end = grab.segment.is_some() && grab.moves != [true; 2];
            self.base_mut().set_default_cursor_shape(if is_at_an_end {
                CursorShape::HSIZE
            } else {
                CursorShape::ARROW
            });
            self.drag_to(motion.get_position().x);
        } else if let Ok(click) = event.try_cast::<InputEventMouseButton>() {
            match self.drag.take_if(|_| !click.is_pressed()) {
                Some(Drag { is_under_way: true, .. }) => self.signals().edited().emit(),
                Some(Drag { segment: Some(at), .. }) => self.signals().picked().emit(at as i64),
                None if click.is_pressed() => self.press(&click),
                _ => {}
            }
        }
        self.base_mut().queue_redraw();
    }
}
