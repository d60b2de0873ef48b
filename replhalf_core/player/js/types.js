// The shapes that cross the player's files. `deck.py` and `marks.py` explain the fields.

/**
 * @typedef {"run1"|"run2"|"shared"|"good"|"bad"|"accent"|"positive"|"negative"|"above"|"below"
 *   |"ink"|"muted"|"faint"|"paper"} Role
 */
/** @typedef {Record<Role, string>} Colours */
/** @typedef {"light"|"dark"} Theme */

/**
 * `at` is flat: x, y, x, y. Segments, arrows, boxes and badges take their
 * points in pairs.
 * @typedef {object} Mark
 * @property {"points"|"line"|"area"|"text"|"segments"|"arrow"|"boxes"|"badge"} kind
 * @property {string} id
 * @property {Role} role
 * @property {number[]} at
 * @property {number} [size]
 * @property {number} [opacity]
 * @property {number} [fill]
 * @property {boolean} [hollow]
 * @property {boolean} [dashed]
 * @property {boolean} [outline]
 * @property {boolean} [bold]
 * @property {string} [legend]
 * @property {string} [label]
 * @property {string} [text]
 * @property {string} [shape]
 * @property {string} [anchor]
 * @property {string} [fingerprint]
 */

/** @typedef {{label: string, log?: boolean, ticks?: [number, string][] | null}} Axis */

/**
 * @typedef {object} Panel
 * @property {string} id
 * @property {Mark[]} marks
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} [box]
 * @property {number} [tall]
 * @property {boolean} [abreast]
 * @property {boolean} [equal]
 * @property {string} [title]
 * @property {Axis} [xAxis]
 * @property {Axis} [yAxis]
 */

/**
 * @typedef {object} Frame
 * @property {Panel[]} panels
 * @property {number} seconds
 */

/** @typedef {{label: string, value: string, note?: string, role?: Role}} Readout */

/**
 * @typedef {object} Step
 * @property {string} id
 * @property {string} caption
 * @property {string} [title]
 * @property {string} html
 * @property {string} notes
 * @property {boolean} holds
 * @property {Frame[]} frames
 * @property {string[]} prose
 * @property {string} formula
 * @property {Readout[]} figures
 * @property {{name: string, data: any, view: string, seconds: number, captions: boolean,
 *   sliders: boolean} | null} widget
 * @property {string[]} formerly
 * @property {string[] | null} controls
 */

/**
 * @typedef {{id: string, label: string, options: string[], default: number, kind: string}} Control
 */
/**
 * @typedef {{id: string, title: string, controls: Control[], variants: Record<string, Step[]>}}
 *   Stage
 */
/** @typedef {{title: string, palette: Record<Theme, Colours>, stages: Stage[]}} Deck */

/**
 * @typedef {object} Options
 * @property {string} height a CSS length
 * @property {Theme | "system" | "page"} theme "page" follows the text colour around the player
 * @property {boolean} [presenter]
 * @property {boolean} [stageInUrl]
 * @property {boolean} [standalone]
 * @property {boolean} [autoplay]
 * @property {boolean} [explore] a drag may move the player to the step that shows its effect
 * @property {import("./presenting/questions.js").Questions} [questions] if the deck holds none
 * @property {boolean} [keys] false for a preview, which ignores keys and leaves the address alone
 * @property {number[]} [ems] how many ems fit across and down
 * @property {boolean} [fixed] a scale model: no phone layout and no smallest type
 * @property {(edge: "start" | "end") => void} [onEdge] told of a step beyond the first or last
 */

/**
 * All that a second window needs to show the same moment.
 * @typedef {object} PlayerState
 * @property {number} index
 * @property {number} progress
 * @property {"still" | "step" | "play"} motion
 * @property {Record<string, number>} picked
 * @property {Theme | null} theme the one that was chosen, if any
 * @property {unknown} [widget] what the viewer has chosen in it
 */

/** @typedef {{left: number, top: number, width: number, height: number}} Rect */

/**
 * The room for a picture, in CSS pixels. `em` is the size of its type.
 * @typedef {{width: number, height: number, em: number, stacked: boolean, margin?: number}} Room
 */

/**
 * A panel given its place. `view` has a span for each dimension, as logarithms on a log axis.
 * @typedef {object} PlacedPanel
 * @property {Panel} panel
 * @property {Mark[]} marks
 * @property {Rect} outer
 * @property {Rect} plot
 * @property {number[][]} view
 * @property {string[]} title
 * @property {number} opacity
 */

/** @typedef {{mark: Mark, x: number, y: number, opacity: number}} LegendEntry */
/** @typedef {{panels: PlacedPanel[], legend: LegendEntry[]}} Picture */

/**
 * @typedef {{fill?: string, stroke?: string, width?: number, dash?: number, opacity: number}} Ink
 */

/**
 * @typedef {object} Type
 * @property {number} size
 * @property {string} [colour]
 * @property {number} [opacity]
 * @property {"left"|"center"|"right"} [align]
 * @property {boolean} [bold]
 * @property {boolean} [upright] turned to read from bottom to top
 * @property {string} [halo]
 */

/**
 * All that drawing needs, so that the screen, a PNG and an SVG come from the same code.
 * @typedef {object} Painter
 * @property {(points: number[], closed: boolean, ink: Ink) => void} path
 * @property {(left: number, top: number, right: number, bottom: number, fill: string,
 *   opacity: number) => void} cell a filled rectangle, quick enough to draw by the thousand
 * @property {(x: number, y: number, radius: number, ink: Ink) => void} circle
 * @property {(image: HTMLCanvasElement, rect: Rect, opacity: number) => void} bitmap unsmoothed
 * @property {(words: string, x: number, y: number, type: Type) => void} text y is the middle
 * @property {(words: string, type: Type) => number} measure
 * @property {(rect: Rect, draw: () => void) => void} clipped
 */

/** @typedef {{painter: Painter, colours: Colours, em: number}} Brush */

export {};
