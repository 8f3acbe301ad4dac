// The interface that each story format's module fills in.
import { chapbook } from "./formats/chapbook.js";
import { generic } from "./formats/generic.js";
import { harlowe } from "./formats/harlowe.js";
import { snowman } from "./formats/snowman.js";
import { sugarcane } from "./formats/sugarcane.js";
import { sugarCube1, sugarCube2 } from "./formats/sugarcube.js";

/**
 * @typedef {object} Format
 * @property {string} name
 * @property {() => boolean} detect
 * @property {() => void} [prepare] runs once the page is parsed, before the story starts, whatever the format turns out to be
 * @property {() => void} [attach] runs once the format is detected
 * @property {() => void} [started] runs once the first passage is shown
 * @property {() => string} [version]
 * @property {() => boolean} [loading] a loading screen is up
 * @property {() => string} location
 * @property {() => number} turn rises with each passage entered
 * @property {() => string[]} [history] the passages entered, oldest first
 * @property {() => Element | null | undefined} passage
 * @property {string} [skipped] selects the format's own furniture, and text on its way out
 * @property {string} [choices] selects what can be clicked, beyond ordinary links and buttons
 * @property {(element: Element) => string | null | undefined} target
 * @property {(name: string, element: Element) => boolean} [exists]
 * @property {(element: Element) => string | undefined} [blocked] says why the format would ignore a click
 * @property {(element: Element) => string | null | undefined} [inputName]
 * @property {() => {box: Element, title?: Element | null} | undefined} [dialog]
 * @property {string} [errors] selects the errors that the format writes into the page
 * @property {(marker: Element) => {message: string, detail?: string} | undefined} [describeError]
 * @property {RegExp} [unparsed] matches a macro that is shown as text, as one does that lacks a mark
 * @property {(prose: string) => string[]} [swallowed] the markup that is shown as text, less the marks that opened it
 * @property {(element: Element) => string[] | undefined} [marks] what stood before and after the element in the source
 * @property {RegExp} [unset] matches what the format prints for a variable that has no value
 * @property {() => any} variables
 * @property {(name: string, value: any) => void} [set]
 * @property {(value: any) => any} [fromPlain]
 * @property {() => unknown} [hidden] whatever else a faithful restore must bring back
 * @property {() => string | undefined} [saveOnEntry] the story as it was when this passage was entered
 * @property {() => string | undefined} [saveNow] the story as it is, for formats that keep no such record
 * @property {(saved: string, passage: string) => void} [enter] enters the passage again from either
 */

/** The order matters: the globals of later formats are common names. */
export const storyFormats = [sugarCube2, sugarCube1, harlowe, chapbook, snowman, sugarcane];

export const story = {
  /** @type {Format} */
  format: generic,
  /** No known format is going to appear. */
  plain: false,

  detect() {
    if (this.format !== generic) return;
    this.format = storyFormats.find((format) => format.detect()) ?? generic;
    this.format.attach?.();
  },

  declared: () => document.querySelector("tw-storydata,#storeArea,#store-area") !== null,

  /** The current passage, or nothing while the story is starting. */
  location() {
    try {
      this.detect();
      if (this.format === generic && !this.plain && this.declared()) return "";
      return String(this.format.location() ?? "");
    } catch {
      return "";
    }
  },
};
