/**
 * The shapes of what the server sends. The modules in simsorry/web/ make them.
 *
 * A spot is somewhere that a pawn can stand, and a point is a distance across and down, in squares.
 *
 * @typedef {[number, number]} Point
 * @typedef {{ id: string, at: Point, radius: number, colour: string | null, label: string, sign: string,
 *   name: string }} Spot
 * @typedef {{ colour: string | null, points: Point[] }} Stripe
 * @typedef {{ box: number[], is_round: boolean, track: Point[], links: Stripe[], slides: Stripe[], spots: Spot[],
 *   key: string[] }} Scene
 * @typedef {{ colour: string, spot: string, at: Point, radius: number, marks: string[] }} Pawn
 * @typedef {{ colour: string, start: string, end: string, way: Point[], slide: Point[], cause: string }} Trail
 * @typedef {{ card: string, words: string, landmarks: string, trails: Trail[], clicks: string[][],
 *   next?: { position: string, turn: string, held: string, step: string } }} Move
 * @typedef {{ name: string, label: string, does: string, left?: number }} Card
 *
 * @typedef {{ text: string, estimate: { value: number, low: number, high: number } }} Shown
 * @typedef {{ number: number, chance: Shown, behind: string, facts: string[] }} Judged
 * @typedef {{ verdict: string, reason: string, moves: Judged[], seats: { colour: string, chance: Shown }[],
 *   games: number, basis: string, warnings: string[] }} Advice
 * @typedef {{ rows: { name: string, cards: string[], label: string, chance: Shown, worth: string }[],
 *   basis: string }} Worths
 * @typedef {{ position: string, turn: string, held: string[], heading: string, seats: string[], sizes: number[],
 *   noun: string, cards: Card[], most_held: number, tokens: string[], steps: string[], board: Scene, pawns: Pawn[],
 *   has_two_dice: boolean, notes: string[] }} Situation
 *
 * @typedef {{ colour: string, heading: string, cards: string[], moves: Move[] }} Choice
 * @typedef {{ colour: string, heading: string, cards: Card[], most_held: number, may_stop: boolean,
 *   may_shuffle: boolean, has_two_dice: boolean }} Wanted
 * @typedef {{ colour: string, card: string, told: string, landmarks: string, before: Pawn[], after: Pawn[],
 *   trails: Trail[] }} Played
 * @typedef {{ title: string, folder: string, version: string, moves_made: number, board: Scene, pawns: Pawn[],
 *   position: string, seats: { colour: string, name: string, standing: string }[], played: Played[],
 *   log: { colour: string, told: string }[], choice: Choice | null, wanted: Wanted | null, hides_hands: boolean,
 *   ending: string | null, can_undo: boolean, notes: string[] }} Game
 * @typedef {{ move: number, colour: string, title: string, cost: string, played: string }} Mistake
 * @typedef {{ colour: string, name: string, chances: Shown[], verdict: string }} Line
 * @typedef {{ turns: number[], moves: { told: string, pawns: Pawn[], trails: Trail[] }[], lines: Line[],
 *   mistakes: Mistake[], basis: string }} Review
 *
 * @typedef {Record<string, any>} Draft
 * @typedef {{ key: string, label: string, description: string, only_if?: { key: string, values: string[] } } & (
 *   { type: "text" | "flag" } |
 *   { type: "number", low: number, high: number } |
 *   { type: "choice", choices: { value: unknown, label: string }[] } |
 *   { type: "list", noun: string, fields: Field[], new: Draft, in_view: number })} Field
 * @typedef {{ title: string, fields: Field[] }} Part
 * @typedef {{ size: number, draft: Shown | null, edition: Shown | null, change: string, is_clear: boolean }} Cell
 * @typedef {{ rows: { metric: string, title: string, meaning: string, cells: Cell[] }[], games: number,
 *   basis: string, warnings: string[], command: string }} Figures
 *
 * @typedef {{ name: string, about: string }} Offered
 * @typedef {{ editions: Offered[], strategies: Offered[], judges: string[], trademarks: string }} Offer
 *
 * @typedef {object} Message One line of an answer, which has one or two of these.
 * @property {string} [error]
 * @property {string} [notice]
 * @property {{ label: string, share: number }} [progress]
 * @property {string} [command]
 * @property {Offer} [offer]
 * @property {{ seats: string[][], usual: number }} [tables]
 * @property {Situation} [situation]
 * @property {Move[]} [moves]
 * @property {Advice} [advice]
 * @property {Worths} [worths]
 * @property {{ game: string, title: string, state: string }[]} [games]
 * @property {string} [begun]
 * @property {Game} [game]
 * @property {{ pawns: Pawn[], choice: Choice }} [moment]
 * @property {Review} [review]
 * @property {{ rules: string, draft: Draft, parts: Part[], goals: string[] }} [form]
 * @property {{ board: Scene, notes: Record<string, string>, assumed: string[] }} [drawn]
 * @property {Figures} [figures]
 * @property {Figures} [depth]
 * @property {{ name: string, content: string }} [download]
 *
 * @typedef {Record<string, string>} Address The values that follow a view's name in the page's address.
 * @typedef {{ root: HTMLElement, resume: () => void, close: () => void }} View
 *   `resume` is called when a server that had gone is back, and `close` when another view takes its place.
 */

export {};
