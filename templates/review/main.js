// The desk. Each module listens for what is its job; templates/review-parts.html lists the attributes that they know.
import "./actions.js";
import "./export.js";
import "./keys.js";
import "./search.js";
import { settle } from "./view.js";

settle();
document.body.ariaBusy = "false";
