//! The values that an input may take in a search.

use rand::Rng;
use serde::Serialize;
use serde_json::Value;
use tpe::TpeOptimizer;

/// More digits than this are noise, and hard to copy into a manifest.
const STEPS_IN_A_RANGE: f64 = 100.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Domain {
    /// Both ends are in it.
    Range {
        low: f64,
        high: f64,
        integer: bool,
    },
    Choices {
        choices: Vec<Value>,
    },
}

/// One input's share of the search.
pub(super) struct Sampler {
    domain: Domain,
    optimizer: TpeOptimizer,
}

impl Domain {
    /// None unless the schema bounds or enumerates two values or more.
    pub fn of_schema(schema: &Value) -> Option<Self> {
        if let Some(choices) = schema["enum"].as_array() {
            return Self::choices(choices.clone());
        }
        let integer = match schema["type"].as_str()? {
            "boolean" => return Self::choices(vec![false.into(), true.into()]),
            "integer" => true,
            "number" => false,
            _ => return None,
        };
        let (open_low, open_high) =
            (schema["exclusiveMinimum"].as_f64(), schema["exclusiveMaximum"].as_f64());
        let (low, high) =
            (open_low.or(schema["minimum"].as_f64())?, open_high.or(schema["maximum"].as_f64())?);
        let step = if integer { 0.5 } else { (high - low) / STEPS_IN_A_RANGE };
        Self::range(
            open_low.map_or(low, |low| low + step),
            open_high.map_or(high, |high| high - step),
            integer,
        )
    }

    /// None unless it holds two values or more.
    pub fn range(low: f64, high: f64, integer: bool) -> Option<Self> {
        let (low, high) = if integer { (low.ceil(), high.floor()) } else { (low, high) };
        (low < high && (high - low).is_finite()).then_some(Self::Range { low, high, integer })
    }

    pub fn choices(choices: Vec<Value>) -> Option<Self> {
        (choices.len() > 1).then_some(Self::Choices { choices })
    }

    /// The choices, or the two ends.
    pub fn extremes(&self) -> Vec<Value> {
        match self {
            Self::Range { low, high, .. } => vec![self.value(*low), self.value(*high)],
            Self::Choices { choices } => choices.clone(),
        }
    }

    /// What the optimiser samples. Each whole number and each choice has a stretch of length 1.
    fn span(&self) -> (f64, f64) {
        match self {
            Self::Range { low, high, integer } => (*low, high + f64::from(*integer)),
            Self::Choices { choices } => (0.0, choices.len() as f64),
        }
    }

    pub(super) fn value(&self, sample: f64) -> Value {
        match *self {
            Self::Range { integer: true, .. } => (sample.floor() as i64).into(),
            Self::Range { low, high, .. } => {
                let decimals = (STEPS_IN_A_RANGE / (high - low)).log10().ceil().clamp(0.0, 300.0);
                let scale = 10_f64.powf(decimals);
                ((sample * scale).round() / scale).clamp(low, high).into()
            }
            Self::Choices { ref choices } => choices[sample as usize].clone(),
        }
    }
}

impl Sampler {
    pub fn new(domain: &Domain) -> Self {
        let estimator = match domain {
            Domain::Range { .. } => tpe::parzen_estimator(),
            Domain::Choices { .. } => tpe::histogram_estimator(),
        };
        let (low, high) = domain.span();
        let range = tpe::range(low, high).expect("a domain is finite, and not empty");
        let mut builder = tpe::TpeOptimizerBuilder::new();
        // A score is noisy, so more trials count as good than the usual tenth.
        let optimizer = builder.gamma(0.25).build(estimator, range).expect("the settings are fixed");
        Self { domain: domain.clone(), optimizer }
    }

    /// At this share of the way through the domain, from 0 to just under 1.
    pub fn at(&self, share: f64) -> f64 {
        let (low, high) = self.domain.span();
        let sample = (low + share * (high - low)).min(high.next_down());
        if matches!(self.domain, Domain::Choices { .. }) { sample.floor() } else { sample }
    }

    pub fn ask(&mut self, rng: &mut impl Rng) -> f64 {
        self.optimizer.ask(rng).expect("the samples so far are finite")
    }

    pub fn tell(&mut self, sample: f64, wins: usize) {
        self.optimizer.tell(sample, -(wins as f64)).expect("the sample is in the domain");
    }
}
