// A chunk's invoice, line by line, as the instruments name the lines.

/** @import { ChunkInvoice } from "../page/record.js" */
/** @import { Part } from "../worker/protocol.js" */

/**
 * @param {ChunkInvoice} invoice
 * @returns {{ name: string, part: Part, bytes: number }[]}
 */
export const invoiceLines = (invoice) => [
  { name: "Metadata", part: "metadata", bytes: invoice.metadataBytes },
  { name: "Table", part: "table", bytes: invoice.tableBytes },
  { name: "Dimensions", part: "detail", bytes: invoice.dimensionBytes },
  { name: "Bands", part: "detail", bytes: invoice.bandBytes },
  { name: "Windows", part: "detail", bytes: invoice.windowBytes },
];

/** @param {ChunkInvoice} invoice */
export const invoiceTotal = (invoice) =>
  invoiceLines(invoice).reduce((sum, line) => sum + line.bytes, 0);
