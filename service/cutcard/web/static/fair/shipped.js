/** The tables that ship with Cutcard, each with the digest of its rules document. */

export const SHIPPED_RULES = new Map([
  ["three-card", "591867c168df2bf8e6b6174cdbe855e534b3c1e61fa8d6254813c84cee824605"],
  ["three-card-classic", "96c9254def22bdba798ac7f3eb8d29a9a6fccc18834feab8da4a9a2c74c010f8"],
  ["three-card-ties-win", "5fece38a75b98dea14bdbe0f617dfe7c914cdf8798a468078d3fb7fd6128775b"],
  ["three-card-mini-royal", "d546baa64300850251f31945a1703fbc91c6ac5b296ec653eac70c65b6d16b41"],
  ["three-card-six-bonus", "3c109eaca1ea974e71fc8096493d9694e39accbba7102b7d69777c3b51a8bbff"],
  ["red-dog", "bd8aad2810253ed7dfd6cd4302bbaf775fe5c9f5935d6275c869bf302cbf9304"],
]);
