/** Pages, charts and heat maps, as HTML and SVG. They know nothing of networks. */
package dev.argand.report.draw;
