// What every page runs, joined into one file by static/modules.go. Each module acts only where it finds its elements.

import "./sign-in.js";
import "./lazy.js";
import "./place.js";
import "./outline.js";
import "./failures.js";
import "./files.js";
import "./summary.js";
import "./live-session.js";
import "./live-lists.js";
import "./attention.js";
import "./seen.js";
import "./keys.js";
import "./copy.js";
import "./times.js";
import "./forms.js";
import "./filter.js";
import "./search-box.js";
import "./complete.js";
import "./math.js";
import "./sharing.js";
import "./share-picks.js";
import "./diagram.js";
import "./drop.js";
