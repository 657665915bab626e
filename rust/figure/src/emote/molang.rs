//! The part of Molang that needs no game: arithmetic, the maths functions, and the animation's own time.

/// Longer ones are programs, and could nest deeply enough to overflow the stack.
const LONGEST: usize = 400;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(f32),
    Seconds,
    Call(fn(&[f32; 3]) -> f32, Vec<Self>),
}

impl Expression {
    /// None for anything else, such as a query of the player.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches(';').to_lowercase().replace(char::is_whitespace, "");
        let mut parser = Parser(Some(text.strip_prefix("return").unwrap_or(&text)).filter(|it| it.len() <= LONGEST)?);
        // Blockbench leaves a field that was never filled in empty.
        if parser.0.is_empty() { Some(Self::Number(0.0)) } else { parser.sum().filter(|_| parser.0.is_empty()) }
    }

    pub(super) fn at(&self, seconds: f32) -> f32 {
        match self {
            Self::Number(number) => *number,
            Self::Seconds => seconds,
            Self::Call(function, given) => {
                function(&[0, 1, 2].map(|at| given.get(at).map_or(0.0, |it| it.at(seconds))))
            }
        }
    }

    /// The steps that it takes to work out.
    pub(super) fn size(&self) -> usize {
        if let Self::Call(_, given) = self { 1 + given.iter().map(Self::size).sum::<usize>() } else { 1 }
    }
}

type Function = fn(&[f32; 3]) -> f32;

/// What is left to read.
struct Parser<'a>(&'a str);

impl Parser<'_> {
    fn take(&mut self, mark: char) -> bool {
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn chain(
        &mut self,
        operators: [(char, Function); 2],
        operand: fn(&mut Self) -> Option<Expression>,
    ) -> Option<Expression> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(mark, _)| self.take(*mark)) {
            left = Expression::Call(operator, vec![left, operand(self)?]);
        }
        Some(left)
    }

    fn sum(&mut self) -> Option<Expression> {
        self.chain([('+', |x| x[0] + x[1]), ('-', |x| x[0] - x[1])], Self::product)
    }

    fn product(&mut self) -> Option<Expression> {
        self.chain([('*', |x| x[0] * x[1]), ('/', |x| if x[1] == 0.0 { 0.0 } else { x[0] / x[1] })], Self::term)
    }

    fn term(&mut self) -> Option<Expression> {
        if self.take('-') {
            return Some(Expression::Call(|x| -x[0], vec![self.term()?]));
        } else if self.take('+') {
            return self.term();
        } else if self.take('(') {
            return self.sum().filter(|_| self.take(')'));
        }
        let is_of_word = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
        let word;
        (word, self.0) = self.0.split_at(self.0.find(|letter| !is_of_word(letter)).unwrap_or(self.0.len()));
        match word {
            "query.anim_time" | "q.anim_time" => Some(Expression::Seconds),
            "math.pi" => Some(Expression::Number(std::f32::consts::PI)),
            _ if self.take('(') => {
                let (function, mut given) = (function(word.strip_prefix("math.")?)?, vec![self.sum()?]);
                while self.take(',') {
                    given.push(self.sum()?);
                }
                self.take(')').then_some(Expression::Call(function, given))
            }
            _ => word.trim_end_matches('f').parse().ok().filter(|it: &f32| it.is_finite()).map(Expression::Number),
        }
    }
}

/// Angles are in degrees.
fn function(name: &str) -> Option<Function> {
    Some(match name {
        "sin" => |x| x[0].to_radians().sin(),
        "cos" => |x| x[0].to_radians().cos(),
        "abs" => |x| x[0].abs(),
        "sqrt" => |x| x[0].sqrt(),
        "exp" => |x| x[0].exp(),
        "floor" => |x| x[0].floor(),
        "ceil" => |x| x[0].ceil(),
        "round" => |x| x[0].round(),
        "pow" => |x| x[0].powf(x[1]),
        "mod" => |x| x[0] % x[1],
        "min" => |x| x[0].min(x[1]),
        "max" => |x| x[0].max(x[1]),
        "clamp" => |x| x[0].max(x[1]).min(x[2]),
        "lerp" => |x| x[0] + (x[1] - x[0]) * x[2],
        _ => return None,
    })
}
