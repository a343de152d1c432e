/* (low, window) = low + window + limbs * factor, where the arguments after `factor` pair each word
 * of the window with a limb. UMAAL adds two words to a product, so nothing is ever carried out, and
 * the window moves up a word without changing registers. */
.macro row low, factor, word, limb, rest:vararg
    umaal \low, \word, \limb, \factor
    .ifnb \rest
        row \word, \factor, \rest
    .endif
.endm
