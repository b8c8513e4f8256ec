/** The operator's name and support link, which the service writes into each page. */

export const BRAND = document.querySelector(".brand")?.textContent ?? "";
export const SUPPORT_URL = document.querySelector('link[rel="help"]')?.getAttribute("href");
