"""The course's reference library: `import lecture_lib as ll`.

Figures are in `lecture_lib.plot`, example data in `lecture_lib.datasets`, and ways round a
matrix that is too large in `lecture_lib.large`.

>>> import lecture_lib as ll
>>> tree = ll.agglomerate([[0, 0], [1, 0], [5, 4], [6, 4]], "average")
>>> tree.cut(k=2).tolist()
[0, 0, 1, 1]
"""

from lecture_lib.core.distances import Distances, Similarities
from lecture_lib.core.edges import Edge
from lecture_lib.core.gower import Gower
from lecture_lib.core.labels import NOISE
from lecture_lib.core.points import Points
from lecture_lib.core.sse import sse, within_sse
from lecture_lib.core.tables import Table
from lecture_lib.core.tree import Merge, Tree
from lecture_lib.density.condensed import Departure
from lecture_lib.density.dbscan import DensityClusters, GrowthStep, dbscan, growth_steps
from lecture_lib.density.hdbscan import StableClusters, hdbscan, mutual_reachability
from lecture_lib.density.kdist import Knee, k_dist, knee
from lecture_lib.density.optics import Optics, optics
from lecture_lib.density.reachability import (
    connecting_chains,
    directly_reachable,
    neighbourhood,
    reachability_chain,
)
from lecture_lib.density.xi import XiClusters
from lecture_lib.divisive.bisecting import Bisection, bisecting_kmeans
from lecture_lib.divisive.diana import SplinterStep, diana, diana_steps, splinter_steps
from lecture_lib.divisive.divide import divide, divide_steps
from lecture_lib.divisive.kmeans import kmeans, kmeans_plus_plus, kmeans_steps
from lecture_lib.divisive.kmedoids import KMedoids, kmedoids
from lecture_lib.divisive.lloyd import KMeans
from lecture_lib.divisive.measures import diameter, radius
from lecture_lib.divisive.mst import minimum_spanning_tree, mst_divisive, mst_steps
from lecture_lib.divisive.scheme import SplitStep
from lecture_lib.exchange.linkage_matrix import from_scipy
from lecture_lib.exchange.newick import from_newick, to_newick
from lecture_lib.hierarchy.agglomerative import (
    agglomerate,
    agglomerate_by,
    chain_steps,
    cluster_distance,
    cluster_similarity,
    merge_steps,
    ward_increment,
)
from lecture_lib.hierarchy.chain import ChainStep
from lecture_lib.hierarchy.linkages import LINKAGES, lance_williams
from lecture_lib.hierarchy.steps import MergeStep
from lecture_lib.resonance.fuzzy_art import Categories, fuzzy_art
from lecture_lib.spatial.neighbours import use_cores
from lecture_lib.theory.euclidean import NegativeSquare, euclidean_counterexample
from lecture_lib.theory.kleinberg import StopAtCount, StopAtDistance, StopAtFraction, Witness
from lecture_lib.theory.ultrametric import Triangle, ultrametric_counterexample
from lecture_lib.validation.agreement import (
    adjusted_rand,
    normalised_mutual_information,
    purity,
    rand_index,
)
from lecture_lib.validation.heights import Gap, inconsistency, inversions, largest_gap
from lecture_lib.validation.indices import (
    calinski_harabasz,
    davies_bouldin,
    silhouette,
    silhouette_values,
)
from lecture_lib.validation.number_of_clusters import GapStatistic, elbow, gap_statistic, sse_curve
from lecture_lib.validation.stability import Stability, bootstrap_stability, subset_stability

__all__ = [
    "LINKAGES",
    "NOISE",
    "Bisection",
    "Categories",
    "ChainStep",
    "DensityClusters",
    "Departure",
    "Distances",
    "Edge",
    "Gap",
    "GapStatistic",
    "Gower",
    "GrowthStep",
    "KMeans",
    "KMedoids",
    "Knee",
    "Merge",
    "MergeStep",
    "NegativeSquare",
    "Optics",
    "Points",
    "Similarities",
    "SplinterStep",
    "SplitStep",
    "Stability",
    "StableClusters",
    "StopAtCount",
    "StopAtDistance",
    "StopAtFraction",
    "Table",
    "Tree",
    "Triangle",
    "Witness",
    "XiClusters",
    "adjusted_rand",
    "agglomerate",
    "agglomerate_by",
    "bisecting_kmeans",
    "bootstrap_stability",
    "calinski_harabasz",
    "chain_steps",
    "cluster_distance",
    "cluster_similarity",
    "connecting_chains",
    "davies_bouldin",
    "dbscan",
    "diameter",
    "diana",
    "diana_steps",
    "directly_reachable",
    "divide",
    "divide_steps",
    "elbow",
    "euclidean_counterexample",
    "from_newick",
    "from_scipy",
    "fuzzy_art",
    "gap_statistic",
    "growth_steps",
    "hdbscan",
    "inconsistency",
    "inversions",
    "k_dist",
    "kmeans",
    "kmeans_plus_plus",
    "kmeans_steps",
    "kmedoids",
    "knee",
    "lance_williams",
    "largest_gap",
    "merge_steps",
    "minimum_spanning_tree",
    "mst_divisive",
    "mst_steps",
    "mutual_reachability",
    "neighbourhood",
    "normalised_mutual_information",
    "optics",
    "purity",
    "radius",
    "rand_index",
    "reachability_chain",
    "silhouette",
    "silhouette_values",
    "splinter_steps",
    "sse",
    "sse_curve",
    "subset_stability",
    "to_newick",
    "ultrametric_counterexample",
    "use_cores",
    "ward_increment",
    "within_sse",
]
